#include "plugins/ftrace/buffer.hpp"

#include "plugins/ftrace/trace_clock.hpp"

#include <gharial/parse.hpp>

#include <sys/utsname.h>

#include <algorithm>
#include <utility>

namespace gharial::ftrace {
namespace {

constexpr const char* top_reader = "the top-level buffer";

/// A 256th of the memory, over all CPUs.
std::int64_t usual_buffer_kib(const Host& host, int cpus) {
    const std::string line = read_line(host, "/proc/meminfo").value_or("");
    std::string_view rest = line;
    take_word(rest);
    return std::clamp<std::int64_t>(to_integer(take_word(rest)).value_or(0) / 256 / cpus, 512, 8192);
}

/// Before Linux 6.1, poll ignores the watermark and wakes for every event.
bool poll_obeys_watermark() {
    utsname system{};
    ::uname(&system);
    std::string_view release = system.release;
    const std::int64_t major = to_integer(take_until(release, '.')).value_or(0);
    return std::pair(major, to_integer(take_until(release, '.')).value_or(0)) >=
           std::pair<std::int64_t, std::int64_t>(6, 1);
}

/// As the kernel prints it: "f,ffffffff" for 36.
std::string mask_of_all(std::size_t cpus) {
    std::string mask;
    for (std::size_t cpu = 0; cpu < cpus; cpu += 4) {
        mask.insert(0, cpu != 0 && cpu % 32 == 0 ? "," : "");
        mask.insert(0, 1, "137f"[std::min<std::size_t>(cpus - cpu, 4) - 1]);
    }
    return mask;
}

} // namespace

Words enabled_events(const Folder& buffer) {
    const std::string listed = buffer.text("set_event");
    Words paths;
    for (std::string_view rest = listed; !rest.empty();) {
        std::string path(take_line(rest));
        std::replace(path.begin(), path.end(), ':', '/');
        // It also lists those that only have a trigger.
        if (buffer.setting("events/" + path + "/enable") == "1") {
            paths.push_back(path);
        }
    }
    return paths;
}

std::string foreign_tracer(const Folder& top, Ledger& ledger) {
    const MeetingPlace::Turn turn(ledger.place());
    const std::string tracer = top.setting("current_tracer");
    return tracer == "nop" || ledger.is_held("current_tracer") ? "" : tracer;
}

std::optional<Buffer> Buffer::make_private(const Folder& top, Ledger& ledger) {
    if (!top.has("instances")) {
        return std::nullopt;
    }
    const std::string directory = "instances/gharial-" + ledger.place().name();
    if (const int error = ledger.make_instance(directory)) {
        throw std::runtime_error("cannot make a tracing instance: " + error_text(error));
    }
    Buffer buffer(top.below(directory), nullptr);
    // Only an instance that lacks the switch is a reason to disturb the top-level buffer.
    const int error = buffer.set("tracing_on", "0");
    if (error != 0 && error != ENOENT) {
        throw std::runtime_error("cannot set up a tracing instance: " + error_text(error));
    }
    return error == 0 ? std::optional(std::move(buffer)) : std::nullopt;
}

Buffer Buffer::share_top(const Folder& top, Ledger& ledger, const Settings& settings) {
    const MeetingPlace::Turn turn(ledger.place());
    if (!settings.keep_existing) {
        std::string rival = foreign_tracer(top, ledger);
        if (rival.empty() && !ledger.is_held(top_reader) && top.setting("tracing_on") == "1") {
            const Words events = enabled_events(top);
            rival = events.empty() ? "" : events.front();
        }
        if (!rival.empty()) {
            throw Busy("someone else is tracing " + rival +
                       " in the top-level buffer; stop that, or take their trace with --set ftrace.keep_existing=true");
        }
    }
    // A capture that is here already may have taken over a trace that still runs.
    const bool is_unwanted =
        !settings.keep_existing && (!ledger.is_held(top_reader) || ledger.is_held("set_event_pid"));
    if (ledger.claim(top_reader, settings.as_text ? ledger.place().name() : "pages") != 0) {
        throw Busy("another capture reads the top-level buffer, and text cannot be shared");
    }
    Buffer buffer(top, &ledger);
    buffer.has_unwanted_limits_ = is_unwanted;
    return buffer;
}

int Buffer::set(const std::string& file, const std::string& value) {
    return is_private() ? folder_.write(file, value) : shared_through_->set(file, value);
}

int Buffer::set_option(const std::string& name, bool is_on) {
    const int error = set("options/" + name, is_on ? "1" : "0");
    // An instance has no file for some options that it inherits. If it has no files for any, they are global.
    if (error == ENOENT && is_private() && folder_.has("options/markers")) {
        return folder_.append("trace_options", (is_on ? "" : "no") + name);
    }
    return error;
}

int Buffer::set_entries(const std::string& file, const std::string& words, Words* refused) {
    return is_private() ? folder_.write_entries(file, words, refused)
                        : shared_through_->set_entries(file, words, refused);
}

void Buffer::prepare(const Settings& settings, int cpus) {
    set_clock_and_size(settings, cpus);
    set_options(settings);
    if (has_unwanted_limits_) {
        lift_limits();
    }
    if (settings.as_text && !settings.keep_existing) {
        folder_.open("trace", O_WRONLY | O_TRUNC); // empties it
    }
}

void Buffer::set_clock_and_size(const Settings& settings, int cpus) {
    // Either change would empty the buffer, so the first capture there chooses for all.
    const auto choose = [&](const std::string& file, const std::string& value) {
        return is_private()
                   ? folder_.write(file, value)
                   : shared_through_->set_or_share(file, settings.keep_existing ? folder_.setting(file) : value);
    };
    choose("trace_clock", choose_clock(folder_, settings.clock));
    if (!is_private() && folder_.setting("buffer_size_kb") == "X") {
        folder_.host().warn("the top-level buffer keeps the sizes that someone has given its CPUs");
        return;
    }
    const std::int64_t kb = settings.buffer_kib != 0 ? settings.buffer_kib : usual_buffer_kib(folder_.host(), cpus);
    if (const int error = choose("buffer_size_kb", std::to_string(kb))) {
        folder_.host().warn("the kernel's buffer stays at " + folder_.setting("buffer_size_kb") + " KiB, since " +
                            std::to_string(kb) + " were refused: " + error_text(error));
    }
}

// An instance starts with the top level's options, whatever those are. Older kernels lack some.
void Buffer::set_options(const Settings& settings) {
    set_option("markers", true);
    if (is_private()) {
        set_option("overwrite", true);
        set_option("block", false); // it would make the pipes always ready
    }
    if (is_private() || (settings.as_text && !settings.keep_existing)) {
        set_option("stacktrace", false);
        set_option("userstacktrace", false);
    }
    if (settings.as_text) {
        for (const char* option : {"latency-format", "raw", "hex", "bin", "fields", "printk-msg-only", "sym-addr",
                                   "sym-offset", "verbose"}) {
            set_option(option, false);
        }
        set_option("context-info", true);
    }
}

// An earlier trace may have left these, and they would drop our events without a count.
void Buffer::lift_limits() {
    set_entries("set_event_notrace_pid", "");
    if (set_entries("set_event_pid", "") == 0) {
        // A list whose tasks have all ended looks empty, and lets nothing through.
        folder_.open("set_event_pid", O_WRONLY | O_TRUNC);
    }
    if (const std::size_t cpus = folder_.list("per_cpu").size(); cpus != 0) {
        set("tracing_cpumask", mask_of_all(cpus));
    }
}

bool Buffer::set_watermark(std::int64_t percent) {
    return percent != 0 && poll_obeys_watermark() && set("buffer_percent", std::to_string(percent)) == 0;
}

std::string Buffer::apply_filters(Event& event) {
    const std::string file = event.file("filter");
    std::string complaint;
    const auto refusal = [&](const std::string& filter) {
        return "the kernel refused the filter '" + filter + "': " + complaint;
    };
    if (is_private() && event.filters.size() > 1) {
        std::string last_refusal;
        std::erase_if(event.filters, [&](const std::string& filter) {
            const bool is_bad = folder_.write_filter(file, filter, complaint) != 0;
            if (is_bad) {
                last_refusal = refusal(filter);
                folder_.host().warn(event.title() + ": " + last_refusal);
            }
            return is_bad;
        });
        if (event.filters.empty()) {
            return "none of its filters was taken";
        }
    }
    const std::string filter = event.filters.size() == 1 ? event.filters[0] : "(" + joined(event.filters, ")||(") + ")";
    const int error = is_private() ? folder_.write_filter(file, filter, complaint)
                                   : shared_through_->set_filter(file, filter, complaint);
    return error == 0          ? ""
           : complaint.empty() ? "another capture has it in the top-level buffer with another filter"
                               : refusal(filter);
}

std::string Buffer::enable(Event& event, bool is_filtered_by_agent) {
    if (!event.is_whole && !event.filters.empty() && !is_filtered_by_agent) {
        if (std::string problem = apply_filters(event); !problem.empty()) {
            return problem;
        }
    } else if (!is_private() && set(event.file("filter"), "0") == EBUSY) {
        return "another capture has it in the top-level buffer with a filter";
    }
    const int error = set(event.file("enable"), "1");
    return error == 0 ? "" : "the kernel would not turn it on: " + error_text(error);
}

void Buffer::start() {
    if (const int error = set("tracing_on", "1")) {
        throw std::runtime_error("cannot turn tracing on: " + error_text(error));
    }
    is_started_ = true;
    if (!is_private()) {
        return;
    }
    // A copy into a buffer that is off fails the program's write, and keeps it from the other buffers.
    if (copies_markers_) {
        if (const int error = set("options/copy_trace_marker", "1")) {
            folder_.host().warn("trace_marker is not recorded: copy_trace_marker: " + error_text(error));
        }
    }
    // If we are killed, the kernel then stops recording and takes its memory back.
    set("options/disable_on_free", copies_markers_ ? "0" : "1");
    frees_when_closed_ = folder_.open("free_buffer", O_WRONLY);
}

void Buffer::stop() {
    if (std::exchange(is_started_, false) && folder_.setting("tracing_on") == "0") {
        folder_.host().warn("tracing_on was turned off during the capture, by a program, a traceoff trigger or the "
                            "kernel, so later events are missing and are not counted as lost");
    }
    if (is_private()) {
        if (copies_markers_) {
            set("options/copy_trace_marker", "0");
        }
        set("tracing_on", "0");
    }
}

} // namespace gharial::ftrace
