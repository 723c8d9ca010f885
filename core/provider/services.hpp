#pragma once

#include "core/provider/channel.hpp"
#include "core/provider/emitter.hpp"
#include "core/provider/read_schedule.hpp"
#include "core/provider/system_calls.hpp"

#include <memory>
#include <set>

namespace gharial::core {

/// What a call through ext/system.h uses. Each call holds a share, since one that blocks may outlast its provider.
struct Seam {
    std::shared_ptr<SystemCalls> calls;
    std::string root;
};

/// The host as one provider sees it: the table of services, and all that their calls leave behind.
struct Services {
    Services(Channel& to_host, std::shared_ptr<SystemCalls> kernel, std::string root_path);
    Services(const Services&) = delete;
    Services& operator=(const Services&) = delete;

    /// Drops repeats, and stops after so many lines that a flood cannot matter.
    void log(std::uint32_t level, std::string_view text);

    Channel& channel;
    const std::string root;
    gharial_host table;

    std::string reason;
    std::vector<message::Pair> options;
    message::Described described;
    message::Checked checked;
    message::Opened opened;

    // Only while open.
    std::optional<Emitter> emitter;
    std::optional<ReadSchedule> schedule;

    std::set<std::string, std::less<>> logged[2]; ///< by level

    const std::shared_ptr<const Seam> seam; ///< last, so that it is given up before the table goes
};

/// Plugins may give null for a string.
inline std::string_view text_of(const char* text) {
    return text != nullptr ? text : "";
}

} // namespace gharial::core
