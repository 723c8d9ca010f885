#pragma once

#include "tools/capture/capture.hpp"
#include "tools/trace/trace_event.hpp"

#include <deque>

namespace gharial::tools {

/// How the target lays out a page of its ring buffer.
struct PageLayout {
    std::size_t size = 4096;
    std::size_t commit_offset = 8;
    std::size_t long_size = 8;
    std::size_t data_offset = 16;
    bool is_guess = true; ///< the capture has no usable header_page
};

/// A list that is too long for one attribute goes on in NAME.2, NAME.3 and so on.
std::vector<std::string_view> attribute_items(const CaptureIndex& index, const std::string& name, char separator = ',');

/// The kinds of event in a capture, each with its group and its meaning. References hold as long as this does.
class EventKinds {
public:
    explicit EventKinds(const Capture& capture);

    const PageLayout& pages() const { return pages_; }
    const std::deque<EventKind>& all() const { return kinds_; }

    /// Null if the record is of no known kind.
    const EventKind* of_record(std::string_view record) const;
    /// Of a perf tracepoint. Without a format it is named by its number.
    const EventKind& with_id(std::uint64_t id);
    /// Of a line of text. Null once there are more kinds than any kernel has.
    const EventKind* with_name(std::string_view name);

    /// The thread that was running; -1 if the record does not say.
    std::int32_t tid_in(std::string_view record) const;

private:
    const EventKind& add(TraceFormat format);
    std::string group_of(const TraceFormat& format) const;

    const Capture& capture_;
    PageLayout pages_;
    std::deque<EventKind> kinds_;
    std::unordered_map<std::uint64_t, std::string> stated_groups_;
    std::unordered_map<std::uint64_t, const EventKind*> by_id_;
    std::map<std::string, const EventKind*, std::less<>> by_name_;
    TraceField type_field_; ///< these two are the same in all of a kernel's formats
    TraceField tid_field_;
};

} // namespace gharial::tools
