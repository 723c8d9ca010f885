#include "core/query/answers.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/doctor/checks.hpp"
#include "core/query/table.hpp"

namespace gharial::core {
namespace {

std::string result_name(Check::Result result) {
    return result == Check::Result::passed ? "passed" : result == Check::Result::limited ? "limited" : "failed";
}

std::string text_or_null(const std::string& text) {
    return text.empty() ? "null" : json_string(text);
}

std::string cpu_id_text(const Cpu& cpu) {
    return cpu.id ? formatted("{:#x}", *cpu.id) : "";
}

/// Empty if the provider never got as far as options.
std::string value_of_option(const Provider& provider, std::size_t index) {
    return index < provider.option_values.size() ? provider.option_values[index].value : "";
}

std::string provider_json(const Provider& provider) {
    std::vector<std::pair<std::string, std::string>> options;
    for (const message::Option& option : provider.about.options) {
        options.emplace_back(option.name,
                             json_object({{"value", json_string(value_of_option(provider, options.size()))},
                                          {"description", json_string(option.description)}}));
    }
    return json_object({{"state", json_string(apc::name_of(provider.state()))},
                        {"reason", json_string(provider.reason())},
                        {"title", json_string(provider.about.title)},
                        {"version", json_string(provider.about.version)},
                        {"path", json_string(provider.path())},
                        {"isolated", provider.is_isolated() ? "true" : "false"},
                        {"options", json_object(options)}});
}

std::string doctor_json(const Registry& registry, const std::vector<Check>& checks) {
    const Machine& machine = registry.machine();
    std::vector<std::string> cpus;
    for (const Cpu& cpu : machine.topology.cpus) {
        const std::string& core = machine.core_names[cpu.number];
        cpus.push_back(json_object({{"cpu", std::to_string(cpu.number)},
                                    {"cpuid", text_or_null(cpu_id_text(cpu))},
                                    {"core", json_string(core.empty() ? "unknown" : core)},
                                    {"cluster", text_or_null(machine.clusters[cpu.number])},
                                    {"online", cpu.online ? "true" : "false"}}));
    }
    std::vector<std::string> providers;
    for (const Provider& provider : registry.providers()) {
        providers.push_back(formatted("{}: {}", json_string(provider.name()), provider_json(provider)));
    }
    std::vector<std::string> results;
    results.reserve(checks.size());
    for (const Check& check : checks) {
        results.push_back(json_object({{"name", json_string(check.name)},
                                       {"provider", text_or_null(check.provider)},
                                       {"result", json_string(result_name(check.result))},
                                       {"finding", json_string(check.finding)},
                                       {"fix", text_or_null(check.fix)}}));
    }
    return json_lines({"\"board\": " + text_or_null(machine.topology.board), "\"cpus\": " + json_lines(cpus, "  "),
                       "\"providers\": " + json_lines(providers, "  ", "{}"),
                       "\"checks\": " + json_lines(results, "  ")},
                      "", "{}") +
           "\n";
}

/// Runs of like CPUs share a line.
std::string cpus_text(const Machine& machine) {
    std::vector<std::vector<std::string>> rows;
    int first = 0;
    for (const Cpu& cpu : machine.topology.cpus) {
        const std::string& core = machine.core_names[cpu.number];
        const std::vector<std::string> row{std::to_string(cpu.number), core.empty() ? "unknown" : core,
                                           cpu_id_text(cpu), cpu.online ? "" : "offline"};
        if (!rows.empty() && std::equal(row.begin() + 1, row.end(), rows.back().begin() + 1)) {
            rows.back()[0] = formatted("{}-{}", first, cpu.number);
        } else {
            rows.push_back(row);
            first = cpu.number;
        }
    }
    return table_text(std::move(rows), "  ");
}

std::string doctor_text(const Registry& registry, const std::vector<Check>& checks, bool verbose) {
    std::vector<std::vector<std::string>> providers;
    for (const Provider& provider : registry.providers()) {
        const std::string about = provider.about.title + (provider.is_isolated() ? ", in a child process" : "");
        providers.push_back({provider.name(), std::string(apc::name_of(provider.state())),
                             provider.is_ok() ? about : provider.reason()});
        for (std::size_t index = 0; verbose && index < provider.about.options.size(); ++index) {
            const message::Option& option = provider.about.options[index];
            providers.push_back(
                {"", "", formatted("{}={}: {}", option.name, value_of_option(provider, index), option.description)});
        }
    }
    std::vector<std::vector<std::string>> results;
    for (const Check& check : checks) {
        results.push_back({result_name(check.result),
                           (check.provider.empty() ? "" : check.provider + ": ") + check.name, check.finding});
        if (!check.fix.empty()) {
            results.push_back({"", "", "fix: " + check.fix});
        }
    }
    const std::string& board = registry.machine().topology.board;
    return formatted("CPUs{}\n{}\nProviders\n{}\nChecks\n{}", board.empty() ? "" : " of " + printable(board),
                     cpus_text(registry.machine()), providers.empty() ? "  none\n" : table_text(providers, "  "),
                     table_text(results, "  "));
}

} // namespace

void run_doctor(const Query& query, const Environment& environment, const Session& session, Notes& notes,
                const Printer& print) {
    std::vector<Check> checks = check_kernel_options(environment.root);
    checks.push_back(check_tracefs(environment.root));
    checks.push_back(check_timers());
    Registry registry(environment, session, notes);
    for (Check& check : check_providers(registry, environment, notes)) {
        checks.push_back(std::move(check));
    }
    print(query.json ? doctor_json(registry, checks) : doctor_text(registry, checks, query.verbose));
}

} // namespace gharial::core
