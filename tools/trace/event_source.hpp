#pragma once

#include "tools/trace/event_kinds.hpp"
#include "tools/trace/trace_store.hpp"

#include <memory>

namespace gharial::tools {

/// What was skipped.
struct TraceDamage {
    std::uint64_t bad_pages = 0;
    std::uint64_t bad_lines = 0;
    std::uint64_t bad_records = 0;     ///< of sizes that their formats cannot have
    std::uint64_t unknown_records = 0; ///< the capture has no format for them
};

/// An event; or, with no kind, an overrun at its time and on its CPU.
struct TraceItem {
    TraceEvent event;
    std::uint64_t lost = 0;
};

/// Decodes one lane.
class EventSource {
public:
    struct Context {
        const TraceStore& store;
        EventKinds& kinds;
        TraceDamage& damage;
        std::uint64_t start; ///< of the capture, on the kernel's clock
    };

    EventSource() = default;
    EventSource(const EventSource&) = delete;
    EventSource& operator=(const EventSource&) = delete;
    virtual ~EventSource() = default;

    /// False at the end. The item's views hold until the next call.
    virtual bool next(TraceItem& item) = 0;
};

std::unique_ptr<EventSource> page_source(const EventSource::Context& context, const Lane& lane);
std::unique_ptr<EventSource> line_source(const EventSource::Context& context, const Lane& lane);
/// Gives the samples of these keys only.
std::unique_ptr<EventSource> sample_source(const EventSource::Context& context, const Lane& lane,
                                           const std::map<std::int32_t, const EventKind*>& kinds);

} // namespace gharial::tools
