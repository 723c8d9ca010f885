#include "tools/diff/diff_output.hpp"

#include <nlohmann/json.hpp>

namespace gharial::tools {
namespace {

using Json = nlohmann::json;

Json figure_json(std::optional<double> figure) {
    return figure ? Json(*figure) : Json();
}

Json change_json(const Change& change) {
    return {{"a", figure_json(change.values[0])},
            {"b", figure_json(change.values[1])},
            {"units", change.units},
            {"change", figure_json(change.difference())},
            {"relative", figure_json(change.relative())},
            {"noise", figure_json(change.noise)},
            {"within_noise", change.noise ? Json(change.is_noise()) : Json()}};
}

Json with_changes(const Compared& item, Json labels) {
    for (const Change& change : item.changes) {
        labels[std::string(change.measure)] = change_json(change);
    }
    return labels;
}

Json side_json(const Comparison& comparison, std::size_t side) {
    const Report& report = comparison.profiles[side].report;
    return {{"path", comparison.paths[side]},
            {"command", report.command},
            {"uname", report.uname},
            {"complete", !report.damage},
            {"samples", report.samples},
            {"sampled_events", report.sampled_events},
            {"lost", report.lost}};
}

Json findings_json(const std::vector<Verdict::Finding>& findings) {
    Json list = Json::array();
    for (const Verdict::Finding& finding : findings) {
        list.emplace_back(change_json(*finding.change))["name"] = finding.item->label;
    }
    return list;
}

Json verdict_json(const Verdict& verdict) {
    Json skipped = Json::array();
    for (const Verdict::Skip& skip : verdict.skipped) {
        skipped.push_back({{"name", skip.name}, {"reason", skip.reason}});
    }
    return {{"threshold", verdict.threshold},
            {"result", name_of(verdict.result)},
            {"reason", verdict.reason},
            {"compared", verdict.compared()},
            {"crossed", findings_json(verdict.crossed)},
            {"within_noise", findings_json(verdict.within_noise)},
            {"skipped", std::move(skipped)}};
}

} // namespace

std::string json_diff(const Comparison& comparison, const std::vector<Verdict>& verdicts) {
    Json result = {{"a", side_json(comparison, 0)},
                   {"b", side_json(comparison, 1)},
                   {"by", basis_names[static_cast<std::size_t>(comparison.basis)]},
                   {"capture", with_changes(comparison.capture, Json::object())},
                   {"functions", Json::array()},
                   {"counters", Json::object()},
                   {"spans", Json::array()},
                   {"thresholds", Json::array()},
                   {"warnings", comparison.warnings}};
    for (const ComparedFunction& function : comparison.functions) {
        const auto samples = [](const Both<std::uint64_t>& of) { return Json{{"a", of[0]}, {"b", of[1]}}; };
        result["functions"].push_back(with_changes(function, {{"name", function.name},
                                                              {"binary", function.place},
                                                              {"self_samples", samples(function.self_samples)},
                                                              {"total_samples", samples(function.total_samples)}}));
    }
    for (const Compared& counter : comparison.counters) {
        result["counters"][counter.name] = with_changes(counter, {{"provider", counter.provider}});
    }
    for (const Compared& span : comparison.spans) {
        result["spans"].push_back(
            with_changes(span, {{"provider", span.provider}, {"queue", span.place}, {"name", span.name}}));
    }
    for (const Verdict& verdict : verdicts) {
        result["thresholds"].push_back(verdict_json(verdict));
    }
    return result.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

} // namespace gharial::tools
