#pragma once

#include "core/config/session.hpp"
#include "core/provider/messages.hpp"

namespace gharial::core {

/// What the user set, from the weakest to the strongest.
struct OptionSources {
    const Settings& board;
    const Settings& shared; ///< only for options that are declared as shared
    const Settings& session;
    bool is_memory_capped = false; ///< by the board file
};

/// A value for each declared option, in the form that the ABI promises. Throws Error for a value of the wrong type
/// or range, and for an option that is not declared.
std::vector<message::Pair> resolve_options(const std::string& provider, const std::vector<message::Option>& declared,
                                           const OptionSources& sources);

} // namespace gharial::core
