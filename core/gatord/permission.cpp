#include "core/gatord/permission.hpp"

#include "core/base/format.hpp"
#include "core/capture/opening.hpp"
#include "core/capture/watched_processes.hpp"
#include "core/gatord/sessions.hpp"
#include "core/serve/trial.hpp"

#include <gharial/abi/host.h>

#include <algorithm>

namespace gharial::core {
namespace {

/// A configuration serves many boards, so only a flag insists on SPE.
std::string why_no_spe(const Session& session, const CaptureInfo& info) {
    const auto wish = session.shared.find("spe");
    if (wish == session.shared.end() || !wish->second.origin.source.starts_with("--") ||
        offers_spe(parse_xml(info.events_xml, "events.xml"))) {
        return {};
    }
    return wish->second.origin.source + " cannot be obeyed: this machine has no SPE, or its driver is not loaded";
}

/// Why samples cannot be taken; empty if they can.
std::string try_sampling(const Environment& environment, const Session& session, Console& console) {
    Session trial{.system_wide = session.system_wide, .is_plain = true, .providers = session.providers};
    for (const char* name : {"kernel", "pmus_xml"}) {
        if (const auto setting = session.shared.find(name); setting != session.shared.end()) {
            trial.shared.insert(*setting);
        }
    }
    const bool has_only_pids = !session.pids.empty() && session.command.empty() && !session.awaited;
    const WatchedProcesses present(session.pids); // throws for an absent one, which is no matter of permission
    Notes notes(console);
    Registry registry(environment, trial, notes);
    trial.is_plain = false; // the schedule in gatord's form costs more to open, and needs no more leave
    for (Provider& provider : registry.providers()) {
        if (!takes_option(provider, "sample_rate")) {
            provider.accept({GHARIAL_UNAVAILABLE, "it is no part of the trial"});
        }
    }
    const Opening opening =
        open_providers(registry, {}, trial, environment.board,
                       {has_only_pids ? session.pids : std::vector{::getpid()}, session.system_wide}, notes);
    std::string refusal;
    for (const Provider& provider : registry.providers()) {
        if (takes_option(provider, "sample_rate")) {
            if (provider.is_ok()) {
                return why_no_spe(session, opening.info);
            }
            refusal = formatted("{0}: {1}. To record only counters, turn {0} off in the board file", provider.name(),
                                provider.reason());
        }
    }
    return refusal;
}

} // namespace

bool takes_option(const Provider& provider, std::string_view name) {
    const auto& options = provider.about.options;
    return std::any_of(options.begin(), options.end(), [&](const auto& option) { return option.name == name; });
}

bool offers_spe(const XmlElement& events) {
    return std::any_of(events.children.begin(), events.children.end(),
                       [](const XmlElement& element) { return element.name == "spe"; });
}

void refuse_unless_permitted(const Environment& environment, const GatordFlags& flags, const Session& session,
                             Console& console) {
    try_in_child([&] {
        std::string refusal;
        try {
            console.set_listener([](std::string_view /*line*/) { return true; });
            Session wanted = session;
            apply_gatord_flags(flags, wanted);
            refusal = try_sampling(environment, wanted, console);
        } catch (const std::exception&) {
            return; // the capture meets the same fault, and reports it
        }
        if (!refusal.empty()) {
            throw Error(refusal);
        }
    });
}

} // namespace gharial::core
