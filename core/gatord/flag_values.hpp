#pragma once

// The values of gatord's flags. Each function throws an Error that names the flag.

#include "core/gatord/flag_table.hpp"
#include "core/gatord/flags.hpp"

namespace gharial::core {

/// The value in lower case, which must be one of `words`. If "yes" is one, gatord's other spellings of yes and no give
/// those.
std::string word_of(const GivenFlag& flag, const std::vector<std::string>& words);
bool is_yes(const GivenFlag& flag);
std::int64_t number_of(const GivenFlag& flag, std::int64_t minimum, std::int64_t maximum);
const std::string& text_of(const GivenFlag& flag); ///< not empty
/// The flag once for each item between commas; at least once.
std::vector<GivenFlag> items_of(const GivenFlag& flag);

/// One item of --counters.
void add_counter_item(const GivenFlag& item, GatordFlags& flags);
/// ID[:events=BIT,...][:ops=LD,ST,B][:min_latency=N][:inv]
void add_spe(const GivenFlag& flag, GatordFlags& flags);

} // namespace gharial::core
