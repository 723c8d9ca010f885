#pragma once

#include "tools/capture/capture.hpp"
#include "tools/trace/trace_event.hpp"
#include <gharial/regex/matcher.hpp>

#include <functional>

namespace gharial::tools {

/// The values of `ftrace_*` counters, which follow from kernel events as events.xml says, and of atrace's counters.
class TraceCounters final : public TraceSink {
public:
    /// Gives a key to a counter that a marker introduces.
    using Declare = std::function<std::int32_t(CounterLabel)>;

    /// `values` gets on_value, and on_gap where a regex finds something that is not a number.
    TraceCounters(const Capture& capture, Sink& values, Declare declare);

    bool wants_text(const EventKind& kind) override;
    void on_trace_event(const TraceEvent& event) override;

    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    struct Rule {
        std::int32_t key = 0;
        const CounterLabel* label = nullptr;
        std::optional<gharial::regex::RegexMatcher> regex;
    };

    void apply(Rule& rule, const TraceEvent& event);
    void apply_regex(gharial::regex::RegexMatcher& regex, const ValuePlace& place, const TraceEvent& event);
    void follow_marker(const TraceEvent& event);

    Sink& values_;
    Declare declare_;
    std::vector<Rule> rules_;
    std::vector<std::vector<Rule*>> rules_by_kind_;
    std::map<std::string, std::int32_t, std::less<>> marker_keys_;
    std::string line_;
    std::vector<std::string> warnings_;
};

} // namespace gharial::tools
