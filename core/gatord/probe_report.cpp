#include "core/gatord/probe_report.hpp"

#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/doctor/checks.hpp"
#include "core/gatord/permission.hpp"
#include "core/query/table.hpp"

#include <gharial/parse.hpp>

#include <sys/utsname.h>
#include <unistd.h>

namespace gharial::core {
namespace {

bool is_any_taking(const Registry& registry, std::string_view option) {
    return std::any_of(registry.providers().begin(), registry.providers().end(),
                       [&](const Provider& provider) { return provider.is_ok() && takes_option(provider, option); });
}

/// An error means that nothing can be sampled; any other finding leaves a useful capture.
std::string advice_json(const Registry& registry, const std::vector<Check>& checks) {
    std::vector<std::string> advice;
    const auto add = [&](std::string_view severity, const std::string& message) {
        advice.push_back(json_object({{"severity", json_string(severity)}, {"message", json_string(message)}}));
    };
    if (!is_any_taking(registry, "sample_rate")) {
        add("error", "no running provider takes samples");
    }
    for (const Provider& provider : registry.providers()) {
        if (!provider.is_ok()) {
            add(provider.state() == apc::ProviderState::failed ? "warning" : "info",
                formatted("{} is {}: {}", provider.name(), apc::name_of(provider.state()), provider.reason()));
        }
    }
    for (const Check& check : checks) {
        if (check.result != Check::Result::passed) {
            add(check.result == Check::Result::failed ? "warning" : "info",
                formatted("{}: {}; {}", check.name, check.finding, check.fix));
        }
    }
    return json_lines(advice, "  ");
}

/// Without the register, the variant and revision are not known.
std::uint64_t midr_of(const Cpu& cpu, const std::string& root) {
    const auto text =
        read_kernel_file(formatted("{}/sys/devices/system/cpu/cpu{}/regs/identification/midr_el1", root, cpu.number));
    const std::uint32_t from_id = cpu.id ? (*cpu.id >> 12) << 24 | 0xfU << 16 | (*cpu.id & 0xfff) << 4 : 0;
    return to_unsigned(text.value_or(""), 0).value_or(from_id);
}

std::string clusters_json(const Machine& machine, const std::string& root) {
    std::vector<std::string> names;
    std::map<std::string, std::vector<std::string>> cores;
    for (const Cpu& cpu : machine.topology.cpus) {
        const std::string& cluster = machine.clusters[cpu.number];
        const std::string& core = machine.core_names[cpu.number];
        if (!cores.contains(cluster)) {
            names.push_back(cluster);
        }
        cores[cluster].push_back(json_object({{"id", std::to_string(cpu.number)},
                                              {"name", json_string(core.empty() ? "unknown" : core)},
                                              {"cpu_id", json_string(formatted("{:#x}", cpu.id.value_or(0)))},
                                              {"midr", json_string(formatted("{:#x}", midr_of(cpu, root)))}}));
    }
    std::vector<std::string> clusters;
    clusters.reserve(names.size());
    for (const std::string& name : names) {
        clusters.push_back(json_object({{"id", std::to_string(clusters.size())},
                                        {"name", json_string(formatted("Cluster {}", clusters.size()))},
                                        {"cores", json_lines(cores[name], "    ")}}));
    }
    return json_object({{"clusters", json_lines(clusters, "  ")}});
}

/// "6.1.0", without what the distribution adds.
std::string kernel_numbers() {
    utsname system{};
    ::uname(&system);
    const std::string release = system.release;
    return release.substr(0, release.find_first_not_of("0123456789."));
}

} // namespace

std::string probe_report(const Environment& environment, const Session& session, Notes& notes) {
    std::vector<Check> checks = check_kernel_options(environment.root);
    checks.push_back(check_tracefs(environment.root));
    Registry registry(environment, session, notes);
    for (Check& check : check_providers(registry, environment, notes)) {
        checks.push_back(std::move(check));
    }
    const bool is_android = ::access((environment.root + "/system/build.prop").c_str(), F_OK) == 0;
    return json_lines({"\"os_type\": " + json_string(is_android ? "android" : "linux"),
                       "\"kernel_version\": " + json_string(kernel_numbers()),
                       "\"supports_strobing\": " + json_string("no"),
                       "\"supports_event_inherit\": " + json_string(is_any_taking(registry, "inherit") ? "yes" : "no"),
                       "\"advice\": " + advice_json(registry, checks),
                       "\"cpu_topology\": " + clusters_json(registry.machine(), environment.root)},
                      "", "{}") +
           "\n";
}

} // namespace gharial::core
