#include "tools/diff/threshold.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <array>

namespace gharial::tools {
namespace {

struct SubjectWords {
    std::string_view name;
    std::string_view measures;
};

constexpr std::array<SubjectWords, 4> subject_words{
    {{"capture", "duration time rate"},
     {"function", "self total self_rate total_rate self_share total_share"},
     {"counter", "total rate mean min max"},
     {"span", "count rate total mean p50 p90 p95 p99 max"}}};

void take_subject(std::string_view text, Threshold& threshold) {
    const std::string_view name = take_until(text, '.');
    const auto* subject = std::find_if(subject_words.begin(), subject_words.end(),
                                       [&](const SubjectWords& words) { return words.name == name; });
    if (subject == subject_words.end()) {
        throw core::Error(core::in_quotes(name) + " is not function, counter, span or capture");
    }
    threshold.subject = static_cast<Threshold::Subject>(subject - subject_words.begin());
    threshold.measure = text;
    std::vector<std::string> measures;
    for (std::string_view rest = subject->measures; !rest.empty();) {
        measures.emplace_back(take_word(rest));
    }
    if (std::find(measures.begin(), measures.end(), text) == measures.end()) {
        throw core::Error(core::formatted("after '{}.' put one of: {}", name, core::join(measures, ", ")));
    }
}

void take_limits(std::string_view text, Threshold& threshold) {
    const std::string_view direction = text.substr(0, text.find_first_not_of("+-"));
    threshold.on_rise = direction == "+" || direction == "+-";
    threshold.on_fall = direction == "-" || direction == "+-";
    if (!threshold.on_rise && !threshold.on_fall) {
        throw core::Error("start its limit with + for a rise, - for a fall, or +- for either");
    }
    for (bool is_last = false; !is_last;) {
        is_last = text.find(',') == std::string_view::npos;
        std::string_view limit = trim(take_until(text, ','));
        limit.remove_prefix(limit.starts_with(direction) ? direction.size() : 0);
        const std::string_view number = limit.substr(0, limit.find_first_not_of("0123456789."));
        const std::optional<double> size = to_real(number);
        if (!size) {
            throw core::Error(core::in_quotes(limit) + " is not a limit such as 10%, 2ms, 5MiB or 3pp");
        }
        threshold.limits.push_back({*size, std::string(trim(limit.substr(number.size())))});
    }
}

} // namespace

// A glob may hold colons, as C++ names do, so only the first and the last divide the rule.
Threshold parse_threshold(const std::string& text) {
    const std::size_t first = text.find(':');
    const std::size_t last = text.rfind(':');
    if (first == std::string::npos) {
        throw core::Error("write it as KIND.MEASURE:GLOB:LIMIT, such as 'function.total:parse_*:+10%'");
    }
    Threshold threshold{.text = text, .glob = first == last ? "" : text.substr(first + 1, last - first - 1)};
    take_subject(std::string_view(text).substr(0, first), threshold);
    if (threshold.subject == Threshold::Subject::capture) {
        if (first != last) {
            throw core::Error("capture takes no glob, as in 'capture.time:+10%'");
        }
    } else if (threshold.glob.empty()) {
        throw core::Error("it needs a glob and a limit, as in KIND.MEASURE:GLOB:LIMIT; the glob * is all");
    }
    take_limits(std::string_view(text).substr(last + 1), threshold);
    return threshold;
}

std::string_view name_of(Threshold::Subject subject) {
    return subject_words[static_cast<std::size_t>(subject)].name;
}

} // namespace gharial::tools
