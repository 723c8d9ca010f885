#include "plugins/ftrace/dynamic_events.hpp"

#include "plugins/ftrace/function_graph.hpp"

#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::ftrace {
namespace {

/// kprobe_profile leaves the group out, so the name must be unique without it.
std::string probe_event_name(const Probe& probe, std::size_t number, const std::string& capture) {
    constexpr std::size_t room_for_symbol = 30; // of the kernel's 63
    std::string name =
        probe.symbol.substr(0, room_for_symbol) + (probe.at_return ? "_r" : "_p") + std::to_string(number);
    std::replace_if(
        name.begin(), name.end(), [](char letter) { return letter == '.' || letter == ':'; }, '_');
    return name + "_" + capture;
}

/// Returns the kernel's complaint, or nothing.
std::string define_probe(const Folder& top, Ledger& ledger, const Probe& probe, const std::string& path) {
    // A function that sleeps is in many calls at once, and the kernel would follow only a few. Before Linux 4.12, it
    // takes no number.
    std::string line;
    int error = EINVAL;
    for (const std::string& type : probe.at_return ? Words{"r1024", "r"} : Words{"p"}) {
        if (error == EINVAL) {
            line = joined(Words{type, ":", path, " ", probe.symbol}, "");
            error = ledger.add_line("kprobe_events", line, "-:" + path);
        }
    }
    return error == 0 ? "" : top.complaint_about(line, error);
}

} // namespace

void add_probes(const Folder& top, Ledger& ledger, Selection& selection) {
    const std::string group = std::string(own_group_prefix) + ledger.place().name();
    if (!selection.probes.empty() && function_tracing_is_off(top.host())) {
        top.host().warn("kernel.ftrace_enabled is 0, which silences probes on some architectures, such as x86");
    }
    std::map<std::string, Event*> made;
    for (const Probe& probe : selection.probes) {
        const Event wanted{.group = group,
                           .name = probe_event_name(probe, made.size(), ledger.place().name()),
                           .probe = (probe.at_return ? "return " : "entry ") + probe.symbol};
        const auto [place, is_new] = made.try_emplace(wanted.probe);
        if (is_new) {
            const std::string complaint = define_probe(top, ledger, probe, wanted.path());
            place->second = complaint.empty() ? add_event(selection.events, top, group, wanted.name) : nullptr;
            if (place->second == nullptr) {
                top.host().warn(wanted.title() + " is not recorded: the kernel refused the probe: " + complaint);
            }
        }
        if (Event* event = place->second) {
            event->probe = wanted.probe;
            event->is_named = true;
            event->is_whole = event->is_whole || probe.filter.empty();
            if (!probe.filter.empty()) {
                event->filters.push_back(probe.filter);
            }
        }
    }
}

std::uint64_t missed_by_probes(const Folder& top, const Events& events) {
    std::set<std::string_view> names;
    for (const auto& [path, event] : events) {
        if (!event.probe.empty()) {
            names.insert(event.name);
        }
    }
    const std::string profile = names.empty() ? "" : top.text("kprobe_profile");
    std::uint64_t missed = 0;
    for (std::string_view rest = profile; !rest.empty();) {
        std::string_view line = take_line(rest); // "NAME HITS MISSES"
        if (names.contains(take_word(line))) {
            take_word(line);
            missed += to_unsigned(take_word(line)).value_or(0);
        }
    }
    return missed;
}

void throttle_rss_stat(const Folder& top, Ledger& ledger, Events& events) {
    const auto plain = events.find("kmem/rss_stat");
    if (plain == events.end() || !plain->second.filters.empty() || !find_field(plain->second.format, "mm_id")) {
        return;
    }
    // Android makes this event at boot, and Perfetto knows it by this name. It fires in every buffer that has it on,
    // so captures share one trigger.
    const std::string name = "rss_stat_throttled";
    const std::string definition = name + " unsigned int mm_id; unsigned int curr; int member; long size";
    const std::string trigger =
        "hist:keys=mm_id,member:bucket=size/0x80000:onchange($bucket)." + name + "(mm_id,curr,member,size)";
    const MeetingPlace::Turn turn(ledger.place());
    const bool is_the_systems = top.has("events/synthetic/" + name) && !ledger.is_held("synthetic_events");
    const bool exists = is_the_systems
                            ? top.text(plain->second.file("trigger")).find(name) != std::string::npos
                            : top.has(plain->second.file("hist")) &&
                                  ledger.add_line("synthetic_events", definition, "!" + name) == 0 &&
                                  ledger.add_line(plain->second.file("trigger"), trigger, "!" + trigger) == 0;
    if (Event* throttled = exists ? add_event(events, top, "synthetic", name) : nullptr) {
        throttled->is_named = plain->second.is_named;
        events.erase(plain);
    }
}

} // namespace gharial::ftrace
