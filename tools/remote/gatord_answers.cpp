#include "tools/remote/gatord_answers.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/capture/counter_plan.hpp"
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
    std::vector<std::string> items;
    Rows rows{{"  COUNTER", "PROVIDER", "UNITS", "WHAT"}};
    for (const core::CounterInfo& counter : offered.counters()) {
        const auto matches = [&](const std::string& pattern) { return core::counter_matches(pattern, counter.name); };
        if (!query.patterns.empty() && std::none_of(query.patterns.begin(), query.patterns.end(), matches)) {
            continue;
        }
        items.push_back(json_object({{"name", json_string(counter.name)},
                                     {"provider", json_string(counter.provider)},
                                     {"title", json_string(counter.title)},
                                     {"label", json_string(counter.label)},
                                     {"units", json_string(counter.units)},
                                     {"class", json_string(counter.value_class)},
                                     {"default", counter.is_default ? "true" : "false"},
                                     {"description", json_string(counter.description)}}));
        const bool has_both = !counter.title.empty() && !counter.label.empty();
        const bool explains = query.verbose && !counter.description.empty();
        rows.push_back(
            {formatted("{} {}{}", counter.is_default ? '*' : ' ', counter.name, counter.is_slot ? ":CODE" : ""),
             counter.provider, counter.units,
             counter.title + (has_both ? ": " : "") + counter.label + (explains ? ". " + counter.description : "")});
    }
    return query.json ? json_lines(items, "") + "\n"
                      : core::table_text(std::move(rows)) + "\n* is recorded unless -C is given.\n";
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
    GatordFindings found;
    found.checks.push_back({"limited", "server", "this is gatord, which runs no checks: the rest are its own notes"});
    std::map<std::string, std::string> clusters;
    for (const core::XmlElement& item : parse_gatords_xml(client.request_xml("counters"), "counters.xml").children) {
        if (item.name == "cluster") {
            clusters[item.value("id")] = item.value("name");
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
