#include "tools/remote/gatord_answers.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/query/list.hpp"
#include "core/query/table.hpp"
#include "tools/remote/gatord_counters.hpp"
#include "tools/remote/gatord_session.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {
namespace {

using core::formatted;
using core::json_lines;
using core::json_object;
using core::json_string;
using Rows = std::vector<std::vector<std::string>>;

std::string list_of_gatord(Client& client, const core::Query& query) {
    const GatordCounters offered(client);
    std::vector<core::ListedCounter> counters;
    for (const core::CounterInfo& counter : offered.counters()) {
        if (core::asks_for(query, counter)) {
            counters.push_back({&counter, counter.provider});
        }
    }
    return core::counter_list(query, counters);
}

/// What a gatord's documents say of its machine.
struct GatordFindings {
    std::string board;
    std::string title;
    std::map<std::int64_t, std::string> cpus; ///< each one's cluster
    Rows checks;                              ///< result, name and finding

    /// Each entry ends with a bar, and its first line is its subject.
    void add_warnings(std::string_view entries) {
        while (!entries.empty()) {
            std::string_view entry = trim(take_until(entries, '|'));
            const std::string subject(take_line(entry));
            std::string finding(entry);
            std::replace(finding.begin(), finding.end(), '\n', ' ');
            if (!subject.empty()) {
                checks.push_back({"limited", subject, finding});
            }
        }
    }
};

GatordFindings examine_gatord(Client& client) {
    constexpr std::size_t longest_cluster_name = 128; // each CPU gets a copy
    GatordFindings found;
    found.checks.push_back({"limited", "server", "this is gatord, which runs no checks: the rest are its own notes"});
    std::map<std::string, std::string> clusters;
    for (const core::XmlElement& item : parse_gatords_xml(client.request_xml("counters"), "counters.xml").children) {
        if (item.name == "cluster") {
            clusters[item.value("id")] = item.value("name").substr(0, longest_cluster_name);
        } else if (const auto number = to_integer(item.value("id")); number && item.name == "cpu") {
            found.cpus[*number] = clusters[item.value("cluster")];
        } else if (item.name.ends_with("_warnings")) {
            found.add_warnings(item.text);
        }
    }
    const core::XmlElement captured = parse_gatords_xml(client.request_xml("captured"), "captured.xml");
    found.title = formatted("product {}, protocol {}", captured.value("product"), captured.value("protocol"));
    for (const core::XmlElement& item : captured.children) {
        if (item.name == "target" && item.value("name") != "unknown") {
            found.board = item.value("name");
        }
    }
    return found;
}

std::string findings_json(const GatordFindings& found) {
    std::vector<std::string> cpus;
    cpus.reserve(found.cpus.size());
    for (const auto& [number, cluster] : found.cpus) {
        cpus.push_back(json_object({{"cpu", std::to_string(number)},
                                    {"cpuid", "null"},
                                    {"core", json_string(cluster)},
                                    {"cluster", json_string(cluster)}}));
    }
    std::vector<std::string> checks;
    checks.reserve(found.checks.size());
    for (const std::vector<std::string>& check : found.checks) {
        checks.push_back(json_object({{"name", json_string(check[1])},
                                      {"provider", "\"gatord\""},
                                      {"result", json_string(check[0])},
                                      {"finding", json_string(check[2])},
                                      {"fix", "null"}}));
    }
    const std::string gatord =
        json_object({{"state", "\"ok\""}, {"reason", "\"\""}, {"title", json_string(found.title)}});
    return json_lines({"\"board\": " + (found.board.empty() ? "null" : json_string(found.board)),
                       "\"cpus\": " + json_lines(cpus, "  "), "\"providers\": " + json_object({{"gatord", gatord}}),
                       "\"checks\": " + json_lines(checks, "  ")},
                      "", "{}") +
           "\n";
}

std::string findings_text(const GatordFindings& found) {
    Rows cpus;
    for (const auto& [number, cluster] : found.cpus) {
        cpus.push_back({std::to_string(number), cluster});
    }
    return formatted("CPUs{}\n{}\nProviders\n{}\nChecks\n{}",
                     found.board.empty() ? "" : " of " + core::printable(found.board), core::table_text(cpus, "  "),
                     core::table_text({{"gatord", "ok", found.title}}, "  "), core::table_text(found.checks, "  "));
}

} // namespace

std::string answer_from_gatord(Client& client, const core::Query& query) {
    if (query.kind == core::Query::Kind::list) {
        return list_of_gatord(client, query);
    }
    return query.json ? findings_json(examine_gatord(client)) : findings_text(examine_gatord(client));
}

} // namespace gharial::tools
