// The text of trace_pipe:
//
//     my task-123   (  120) [001] d..2.  5.000120: sched_wakeup: comm=sh pid=7 prio=120 target_cpu=001
//     CPU:1 [LOST 42 EVENTS]
//
// The process id and the flags are optional.

#include "tools/trace/event_source.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <cctype>

namespace gharial::tools {
namespace {

std::optional<std::int32_t> to_id(std::string_view text) {
    const auto number = to_unsigned(text);
    return number && std::in_range<std::int32_t>(*number) ? std::optional(static_cast<std::int32_t>(*number))
                                                          : std::nullopt;
}

/// "5.000120:"
std::optional<std::uint64_t> to_nanoseconds(std::string_view word) {
    constexpr std::size_t places = 9;
    if (!word.ends_with(':')) {
        return std::nullopt;
    }
    word.remove_suffix(1);
    const auto seconds = to_unsigned(take_until(word, '.'));
    auto fraction = word.size() <= places ? to_unsigned(word) : std::nullopt;
    if (!seconds || !fraction) {
        return std::nullopt;
    }
    for (std::size_t place = word.size(); place < places; ++place) {
        *fraction *= 10;
    }
    return *seconds * 1'000'000'000 + *fraction;
}

/// "my task-123   (  120)"
bool parse_task(std::string_view text, TraceEvent& event) {
    text = trim(text);
    if (const std::size_t bracket = text.rfind('('); text.ends_with(')') && bracket != std::string_view::npos) {
        event.task.pid = to_id(text.substr(bracket + 1, text.size() - bracket - 2)).value_or(-1);
        text = text.substr(0, bracket);
    }
    const std::size_t dash = text.rfind('-');
    const auto tid = dash != std::string_view::npos ? to_id(text.substr(dash + 1)) : std::nullopt;
    event.task.tid = tid.value_or(-1);
    event.task_name = text.substr(0, dash) != "<...>" ? text.substr(0, dash) : "";
    return tid.has_value();
}

class LineSource final : public EventSource {
public:
    LineSource(const Context& context, const Lane& lane) : context_(context), reader_(context.store, lane) {}

    bool next(TraceItem& item) override {
        for (std::string_view line = reader_.take_line(); !line.empty(); line = reader_.take_line()) {
            const bool is_whole = line.ends_with('\n');
            line.remove_suffix(is_whole ? 1 : 0);
            if (is_whole && (parse_overrun(line, item) || parse_event(line, item))) {
                return true;
            }
            context_.damage.bad_lines += trim(line).empty() || line.starts_with('#') ? 0 : 1;
        }
        return false;
    }

private:
    bool parse_overrun(std::string_view line, TraceItem& item) const {
        const auto cpu = take_until(line, ':') == "CPU" ? to_id(take_word(line)) : std::nullopt;
        if (!cpu || take_word(line) != "[LOST") {
            return false;
        }
        item = {{.time = last_time_, .cpu = *cpu}, to_unsigned(take_word(line)).value_or(1)};
        return true;
    }

    // A thread's name may hold anything, brackets too.
    bool parse_event(std::string_view line, TraceItem& item) {
        constexpr std::size_t furthest_cpu = 64;
        for (std::size_t at = line.find(" ["); at < furthest_cpu; at = line.find(" [", at + 1)) {
            item = {{.is_line = true}};
            std::string_view rest = line.substr(at + 2);
            const auto cpu = to_id(take_until(rest, ']'));
            auto time = to_nanoseconds(take_word(rest));
            time = time ? time : to_nanoseconds(take_word(rest));
            if (cpu && time && parse_task(line.substr(0, at), item.event)) {
                item.event.cpu = *cpu;
                item.event.time = last_time_ = static_cast<Time>(*time - context_.start);
                return parse_body(rest, item.event);
            }
        }
        return false;
    }

    /// "name: text", "sys_read(fd: 3)" or "sys_read -> 0x1".
    bool parse_body(std::string_view body, TraceEvent& event) {
        constexpr std::size_t longest_name = 256;
        body.remove_prefix(std::min(body.find_first_not_of(' '), body.size()));
        const auto is_in_name = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
        const auto size = std::find_if_not(body.begin(), body.end(), is_in_name) - body.begin();
        const std::string_view name = body.substr(0, static_cast<std::size_t>(size));
        body.remove_prefix(name.size());
        if (name.empty() || name.size() > longest_name) {
            return false;
        }
        if (body.starts_with(':')) {
            event.kind = context_.kinds.with_name(name == "tracing_mark_write" ? "print" : name);
            event.text = body.substr(body.starts_with(": ") ? 2 : 1);
        } else if (name.starts_with("sys_") && body.starts_with('(')) {
            event.kind = context_.kinds.with_name("sys_enter" + std::string(name.substr(3)));
            event.text = body.substr(1, body.size() - (body.ends_with(')') ? 2 : 1));
        } else if (name.starts_with("sys_") && body.starts_with(" -> ")) {
            event.kind = context_.kinds.with_name("sys_exit" + std::string(name.substr(3)));
            event.text = body.substr(4);
        }
        return event.kind != nullptr;
    }

    Context context_;
    LaneReader reader_;
    Time last_time_ = 0;
};

} // namespace

std::unique_ptr<EventSource> line_source(const EventSource::Context& context, const Lane& lane) {
    return std::make_unique<LineSource>(context, lane);
}

} // namespace gharial::tools
