#include "core/gatord/flags.hpp"

#include "core/base/format.hpp"
#include "core/config/values.hpp"
#include "core/gatord/conflicts.hpp"
#include "core/gatord/flag_values.hpp"

#include <gharial/parse.hpp>

#include <unistd.h>

#include <algorithm>
#include <bit>

namespace gharial::core {
namespace {

std::string capture_path(std::string path) {
    while (path.size() > 1 && path.back() == '/') {
        path.pop_back();
    }
    return path.ends_with(".apc") ? path : path + ".apc";
}

void take_port(const GivenFlag& flag, GatordFlags& flags) {
    flags.has_tcp = flag.value != "uds";
    flags.port.reset();
    if (flags.has_tcp) {
        flags.port = number_of(flag, 1, UINT16_MAX);
    }
    if (const int port = flags.port.value_or(0); port == 8082 || port == 8083) {
        throw Error(formatted("{} cannot be {}, which is kept for annotations", flag.name, flag.value));
    }
}

void take_prints(const GivenFlag& flag, GatordFlags& flags) {
    const std::vector<std::string> names{"events.xml", "counters.xml",      "defaults.xml",
                                         "counters",   "detailed-counters", "workflows"};
    for (const GivenFlag& item : items_of(flag)) {
        const auto place = std::find(names.begin(), names.end(), word_of(item, names)) - names.begin();
        flags.prints.insert(static_cast<Printable>(place));
    }
}

void take_pids(const GivenFlag& flag, GatordFlags& flags) {
    for (const GivenFlag& item : items_of(flag)) {
        const auto number = static_cast<int>(number_of(item, 0, INT32_MAX));
        const int pid = number == 0 ? ::getpid() : number;
        if (std::find(flags.pids.begin(), flags.pids.end(), pid) == flags.pids.end()) {
            flags.pids.push_back(pid);
        }
    }
}

void take_program_flag(const GivenFlag& flag, GatordFlags& flags) {
    switch (flag.key) {
    case 'o': flags.output = capture_path(text_of(flag)); break;
    case 'p': take_port(flag, flags); break;
    case 'a': flags.allows_command = true; break;
    case 'R': take_prints(flag, flags); break;
    case 'J': flags.wants_probe_report = true; break;
    case 'L': flags.keeps_log = true; break;
    case 'd':
    case 'T': flags.is_verbose = true; break;
    case 'c': flags.configuration_path = text_of(flag); break;
    case 's': flags.session_path = text_of(flag); break;
    case 'e': flags.replacing_events_path = text_of(flag); break;
    case 'E': flags.events_files.push_back(text_of(flag)); break;
    case from_run_as_key: flags.is_from_run_as = true; break;
    case board_key: flags.places.board = text_of(flag); break;
    case plugin_dir_key: flags.places.plugin_directories.push_back(text_of(flag)); break;
    case root_key: flags.places.root = text_of(flag); break;
    case set_key: flags.settings.push_back(flag.value); break;
    default: break;
    }
}

void take_target_flag(const GivenFlag& flag, GatordFlags& flags) {
    const auto awaited = [&]() -> AwaitedProcess& { return flags.awaited ? *flags.awaited : flags.awaited.emplace(); };
    switch (flag.key) {
    case 'w': flags.working_directory = text_of(flag); break;
    case 'i': take_pids(flag, flags); break;
    case 'Q':
    case 'l':
        awaited().name = text_of(flag);
        awaited().is_package = flag.key == 'l';
        break;
    case 'm': awaited().activity = text_of(flag); break;
    case 'n': awaited().activity_arguments = flag.value; break;
    case 'S': flags.is_system_wide = is_yes(flag); break;
    case 'x': flags.stops_on_exit = is_yes(flag); break;
    case 't': flags.duration_seconds = parse_seconds(flag.value, flag.name, {flag.name}); break;
    default: break;
    }
}

void take_counter_flag(const GivenFlag& flag, GatordFlags& flags) {
    if (flag.key == 'C') {
        for (const GivenFlag& item : items_of(flag)) {
            add_counter_item(item, flags);
        }
    } else if (flag.key == 'M') {
        for (const GivenFlag& item : items_of(flag)) {
            flags.metric_groups.push_back({item.value, {flag.name}});
        }
    } else if (flag.key == 'X') {
        add_spe(flag, flags);
    } else if (flag.key == 'W' && word_of(flag, {"topdown", "spe"}) == "spe") {
        add_spe({flag.key, flag.name, "workflow_spe"}, flags);
    } else if (flag.key == 'W') {
        flags.metric_groups.push_back({"workflow_topdown_basic", {flag.name}});
    }
}

void take_spe_period(const GivenFlag& flag, GatordFlags& flags) {
    constexpr std::int64_t longest = 1'000'000'000;
    const std::int64_t period = to_integer(flag.value) ? *to_integer(flag.value) : number_of(flag, 1, longest);
    if (period >= 1 && period <= longest) {
        flags.shared["spe_period"] = {std::to_string(period), {flag.name}};
    } else {
        flags.shared.erase("spe_period");
        flags.warnings.push_back(formatted("{} must be from 1 to {}, so the default is used", flag.name, longest));
    }
}

std::int64_t ring_pages_of(const GivenFlag& flag) {
    const std::int64_t pages = number_of(flag, 1, 1 << 30);
    if (!std::has_single_bit(static_cast<std::uint64_t>(pages))) {
        throw Error(formatted("{} must be a power of two, not {}", flag.name, pages));
    }
    return pages;
}

void take_provider_flag(const GivenFlag& flag, GatordFlags& flags) {
    const auto share = [&](const char* name, std::string value) {
        flags.shared[name] = {std::move(value), {flag.name}};
    };
    switch (flag.key) {
    case 'r':
        share("sample_rate", std::to_string(parse_sample_rate(word_of(flag, {"none", "low", "normal", "high"}),
                                                              flag.name, {flag.name})));
        break;
    case 'u': share("call_graph", is_yes(flag) ? "fp" : "none"); break;
    case 'k': share("kernel", is_yes(flag) ? "no" : "yes"); break;
    case 'D': share("kernel_annotations", "false"); break;
    case 'Y': share("off_cpu", is_yes(flag) ? "true" : "false"); break;
    case 'f': share("efficient_ftrace", is_yes(flag) ? "true" : "false"); break;
    case 'I': share("inherit", word_of(flag, {"yes", "no", "poll", "experimental"}) == "no" ? "false" : "true"); break;
    case 'N': share("pmu_counters", std::to_string(number_of(flag, 1, INT32_MAX))); break;
    case 'P': share("pmus_xml", text_of(flag)); break;
    case 'Z': share("ring_pages", std::to_string(ring_pages_of(flag))); break;
    case 'F': take_spe_period(flag, flags); break;
    case smmu_model_key: share("smmuv3_model", text_of(flag)); break;
    default: break;
    }
}

void refuse_lacking_feature(const GivenFlag& flag) {
    if (flag.key == 'g' && word_of(flag, {"yes", "no", "auto"}) == "yes") {
        throw Error(flag.name + " must be no or auto: gharial has no GPU timeline");
    }
    if (flag.key == metric_mode_key && word_of(flag, {"auto", "ebs", "strobing"}) == "strobing") {
        throw Error(flag.name + " must be auto or ebs: gharial has no strobing");
    }
    if (flag.key == 'O') {
        is_yes(flag); // no only permits what is never done
    }
}

} // namespace

GatordFlags parse_gatord_flags(int argc, char** argv) {
    using Mode = GatordFlags::Mode;
    const GatordWords words = split_gatord_words(argc, argv);
    GatordFlags flags{.command = words.command, .as_given = words.flags};
    GivenNames given;
    for (const GivenFlag& flag : words.flags) {
        if (flag.key == 'h' || flag.key == 'v' || flag.key == 'V') {
            return {.mode = flag.key == 'h' ? Mode::help : flag.key == 'v' ? Mode::version : Mode::build};
        }
        take_program_flag(flag, flags);
        take_target_flag(flag, flags);
        take_counter_flag(flag, flags);
        take_provider_flag(flag, flags);
        refuse_lacking_feature(flag);
        given[flag.key] = flag.name;
    }
    flags.mode = !flags.prints.empty() ? Mode::print : flags.output.empty() ? Mode::daemon : Mode::local;
    if (!given.contains('S')) {
        flags.is_system_wide = !flags.names_a_process() && !given.contains('I');
    }
    if (flags.names_a_process()) {
        flags.stops_on_exit = flags.stops_on_exit.value_or(true);
    }
    refuse_conflicts(flags, given);
    return flags;
}

} // namespace gharial::core
