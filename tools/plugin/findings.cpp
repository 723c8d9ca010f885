#include "tools/plugin/findings.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <algorithm>
#include <array>

namespace gharial::tools::plugin {
namespace {

constexpr std::array check_names{"exports", "libc floor", "load",       "options",   "XML",  "lifecycle",
                                 "values",  "time",       "read speed", "reopening", "leaks"};
static_assert(check_names.size() == static_cast<std::size_t>(Check::leaks) + 1);
constexpr std::array result_names{"passed", "warning", "failed", "skipped"};

const char* name_of(Check check) {
    return check_names.at(static_cast<std::size_t>(check));
}

const char* name_of(Finding::Result result) {
    return result_names.at(static_cast<std::size_t>(result));
}

} // namespace

void Findings::add(Finding finding) {
    const auto is_same_check = [&finding](const Finding& other) { return other.check == finding.check; };
    std::erase_if(findings_, [&](const Finding& other) {
        return is_same_check(other) && other.result == Finding::Result::passed;
    });
    if (finding.result == Finding::Result::passed && std::any_of(findings_.begin(), findings_.end(), is_same_check)) {
        return;
    }
    const auto later = std::find_if(findings_.begin(), findings_.end(),
                                    [&finding](const Finding& other) { return other.check > finding.check; });
    findings_.insert(later, std::move(finding));
}

void Findings::skip_the_rest(const std::string& why) {
    for (std::uint32_t number = 0; number < check_names.size(); ++number) {
        const auto check = static_cast<Check>(number);
        if (std::none_of(findings_.begin(), findings_.end(),
                         [check](const Finding& one) { return one.check == check; })) {
            add({check, Finding::Result::skipped, why});
        }
    }
}

std::size_t Findings::count(Finding::Result result) const {
    return std::count_if(findings_.begin(), findings_.end(),
                         [result](const Finding& one) { return one.result == result; });
}

std::string Findings::text() const {
    std::string text;
    for (const Finding& finding : findings_) {
        text += core::formatted("{:9}{:12}{}\n", name_of(finding.result), name_of(finding.check),
                                core::printable(finding.text));
        if (!finding.fix.empty()) {
            text += core::formatted("{:21}fix: {}\n", "", core::printable(finding.fix));
        }
    }
    std::vector<std::string> counts;
    for (std::uint32_t number = 0; number < result_names.size(); ++number) {
        if (const std::size_t found = count(static_cast<Finding::Result>(number)); found != 0) {
            counts.push_back(core::formatted("{} {}", found, result_names[number]));
        }
    }
    return core::formatted("{}\n{}\n", text, core::join(counts, ", "));
}

std::string Findings::json() const {
    std::vector<std::string> rows;
    rows.reserve(findings_.size());
    for (const Finding& finding : findings_) {
        rows.push_back(core::formatted(R"(    {{"name": "{}", "result": "{}", "finding": {}, "fix": {}}})",
                                       name_of(finding.check), name_of(finding.result), core::json_string(finding.text),
                                       finding.fix.empty() ? "null" : core::json_string(finding.fix)));
    }
    return core::formatted("{{\n  \"checks\": [\n{}\n  ]\n}}\n", core::join(rows, ",\n"));
}

} // namespace gharial::tools::plugin
