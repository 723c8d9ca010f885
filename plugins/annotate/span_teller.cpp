#include "plugins/annotate/span_teller.hpp"

#include <algorithm>

namespace gharial::annotate {

void SpanTeller::add(const annotate_wire::Hello& from, const annotate_wire::Message& message) {
    using Type = annotate_wire::Type;
    constexpr std::size_t longest_span_name = 255;
    const auto time = static_cast<std::uint64_t>(message.time.value_or(0));
    const auto begun = [&] { return Open{time, std::string(message.text.substr(0, longest_span_name))}; };
    const Key channel{false, from.pid, from.tid, message.id};
    const Key job{true, from.pid, message.view, message.id};
    switch (message.type) {
    case Type::text:
    case Type::coloured_text:
        end(channel, time);
        if (!message.text.empty()) {
            begin(channel, begun());
        }
        break;
    case Type::job: tell(begun(), time + static_cast<std::uint64_t>(message.value)); break;
    case Type::job_start: begin(job, begun()); break;
    case Type::job_stop: end(job, time); break;
    default: break;
    }
}

void SpanTeller::end_thread(const annotate_wire::Hello& thread) {
    open_.erase(open_.lower_bound({false, thread.pid, thread.tid, INT32_MIN}),
                open_.upper_bound({false, thread.pid, thread.tid, INT32_MAX}));
}

void SpanTeller::begin(const Key& key, Open span) {
    constexpr std::size_t most_open = 16384;
    // Jobs that are never stopped would pile up. The older half goes, so a program that leaks them blocks no other's.
    if (open_.size() >= most_open) {
        std::vector<std::uint64_t> times;
        times.reserve(open_.size());
        for (const auto& entry : open_) {
            times.push_back(entry.second.time);
        }
        const auto middle = times.begin() + most_open / 2;
        std::nth_element(times.begin(), middle, times.end());
        std::erase_if(open_, [&](const auto& entry) { return entry.second.time <= *middle; });
    }
    open_[key] = std::move(span);
}

void SpanTeller::end(const Key& key, std::uint64_t time) {
    if (const auto span = open_.extract(key)) {
        tell(span.mapped(), time);
    }
}

// One on the wrong clock is the reader's to judge: the host would count it as lost, and the stream has it.
void SpanTeller::tell(const Open& span, std::uint64_t end) const {
    constexpr std::uint64_t minute = 60'000'000'000;
    if (const std::uint64_t now = host_.now(); span.time <= end && end <= now && now - end < minute && span.time != 0) {
        host_.emit_span(
            {.begin = span.time, .end = end, .name = span.name.c_str(), .flags = GHARIAL_SPAN_TRIGGER_ONLY});
    }
}

} // namespace gharial::annotate
