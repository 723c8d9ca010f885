#pragma once

#include "core/apc/capture_info.hpp"
#include "core/buffer/records.hpp"
#include "core/config/session.hpp"

#include <set>

namespace gharial::core {

/// Watches values for the crossing of a threshold, and spans for their length. A series that stays beyond its
/// threshold fires once.
class Triggers {
public:
    /// Throws Error if a trigger's counter is not being recorded.
    Triggers(const FlightPlan& plan, const CaptureInfo& info);

    /// The cause, if one of these values crossed.
    std::optional<std::string> check(std::int32_t source, std::span<const gharial_value> values);

    /// The cause, if it took too long.
    std::optional<std::string> check(const record::Span& span);
    /// The span triggers' patterns that no span has matched.
    std::vector<std::string> unmatched_patterns() const;

private:
    struct Watch {
        Trigger trigger;
        std::int32_t source;
        std::uint32_t counter;
        double multiplier;
        std::set<std::tuple<std::uint32_t, std::int32_t, std::int32_t>> beyond; ///< instance, pid and tid
    };
    struct SpanWatch {
        std::string pattern;
        std::uint64_t limit;
        bool has_matched = false;
    };
    std::vector<Watch> watches_;
    std::vector<SpanWatch> span_watches_;
    std::string name_; ///< a span's, with a terminator
};

} // namespace gharial::core
