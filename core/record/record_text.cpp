#include "core/record/record_text.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

namespace gharial::core {
namespace {

std::string tally_text(const Tally& tally) {
    return formatted("{} samples, {} counter values, {} lost", tally.samples, tally.values, tally.all_lost());
}

std::string_view loss_advice(apc::LossCause cause) {
    switch (cause) {
    case apc::LossCause::buffer_full: return "its buffer was full; lower its rate, or raise `buffer` in the board file";
    case apc::LossCause::kernel: return "the kernel's buffer was full; lower the rate";
    case apc::LossCause::source: return "its source dropped them";
    case apc::LossCause::malformed: break;
    }
    return "they were malformed, or stamped far from the capture's time";
}

} // namespace

std::string opening_line(const Session& session, const std::string& path, bool is_local) {
    if (!is_local) {
        return "recording";
    }
    if (session.buffer_mode == BufferMode::flight) {
        return formatted("recording the last {:g} s for {}; `kill -USR1 {}` dumps them", session.flight.window_seconds,
                         path, ::getpid());
    }
    const bool has_end = !session.command.empty() || session.duration_seconds > 0;
    return formatted("recording to {}{}", path, has_end ? "" : "; Ctrl-C ends it");
}

std::string status_line(std::uint64_t elapsed, const Tally& tally, const std::string& progress) {
    return formatted("{:.1f} s: {}; {}", to_seconds(elapsed), tally_text(tally), progress);
}

std::optional<std::string> trouble_line(const Provider& provider, const Tally& tally) {
    std::vector<std::string> troubles;
    if (!provider.is_ok() && provider.state() != apc::ProviderState::disabled) {
        troubles.push_back(formatted("{}: {}", apc::name_of(provider.state()), provider.reason()));
    }
    for (int cause = 0; cause < apc::loss_cause_count; ++cause) {
        if (tally.lost[cause] != 0) {
            troubles.push_back(
                formatted("{} lost ({})", tally.lost[cause], loss_advice(static_cast<apc::LossCause>(cause))));
        }
    }
    if (tally.gaps != 0) {
        troubles.push_back(formatted("{} values could not be read, and are gaps", tally.gaps));
    }
    return troubles.empty() ? std::nullopt : std::optional(provider.name() + ": " + join(troubles, "; "));
}

std::string closing_line(const std::string& cause, std::uint64_t duration, const Tally& tally) {
    return formatted("ended after {:.2f} s ({}): {}", to_seconds(duration), cause, tally_text(tally));
}

std::string written_line(const Session& session, const std::string& path, std::uint64_t size) {
    if (session.rotation.is_on()) {
        return formatted("{} take {} of the {} allowed", path, byte_size_text(size),
                         byte_size_text(session.rotation.disk_cap_bytes));
    }
    return formatted("wrote {}{} ({})", session.buffer_mode == BufferMode::flight ? "the last window to " : "", path,
                     byte_size_text(size));
}

} // namespace gharial::core
