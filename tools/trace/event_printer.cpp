#include "tools/trace/event_printer.hpp"

#include "core/base/error.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

extern "C" {
#include <event-parse.h>
}

namespace gharial::tools {
namespace {

constexpr std::size_t longest_event_text = 16384;
constexpr std::uint32_t skipped_event = ~0U;
constexpr std::uint32_t refused_format = ~1U;

struct NameResolver {
    KernelNames& names;
    std::string name;

    static char* resolve(void* self, unsigned long long* address, char** /*module*/) {
        auto& resolver = *static_cast<NameResolver*>(self);
        const KernelNames::Place place = resolver.names.find(*address);
        resolver.name = place.function;
        *address -= place.offset;
        return place.function.empty() ? nullptr : resolver.name.data();
    }
};

/// No output, no core file, and a second of CPU time.
void confine_printer() {
    const int nowhere = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
    for (const int output : {STDOUT_FILENO, STDERR_FILENO}) {
        if (::dup2(nowhere, output) < 0) {
            ::close(output);
        }
    }
    ::prctl(PR_SET_DUMPABLE, 0);
    sigset_t none;
    sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGPROF}) {
        std::signal(signal, SIG_DFL);
    }
    const itimerval limit{.it_value = {.tv_sec = 1}};
    ::setitimer(ITIMER_PROF, &limit, nullptr);
}

/// libtraceevent 1.7 reads `a & (b | c)` as `(a & b) | c`, but leaves brackets alone behind a cast.
std::string with_guarded_brackets(std::string_view format) {
    const std::size_t start = std::min(format.find("\nprint fmt:"), format.size());
    std::string guarded(format.substr(0, start));
    char quote = 0;
    char previous = 0;
    bool is_escaped = false;
    for (const char letter : format.substr(start)) {
        if (quote != 0) {
            quote = letter == quote && !is_escaped ? '\0' : quote;
            is_escaped = letter == '\\' && !is_escaped;
        } else if (letter == '"' || letter == '\'') {
            quote = letter;
        } else if (letter == '(' && std::string_view("&|^~!*/%+-<>=").find(previous) != std::string_view::npos) {
            guarded += "(long long)";
        }
        guarded += letter;
        previous = letter != ' ' ? letter : previous;
    }
    return guarded;
}

/// Each kind has a handle of its own, so that a format cannot spoil another's.
struct ParsedFormat {
    tep_handle* handle = nullptr;
    bool is_usable = false;
};

void register_strings(tep_handle* handle, const EventKind& kind, const KernelNames& names) {
    const std::vector<TraceField>& fields = kind.format.fields;
    if (std::any_of(fields.begin(), fields.end(), [](const TraceField& field) { return field.is_text_pointer; })) {
        for (const auto& [address, text] : names.strings()) {
            // The library takes off the quotes and one newline, and would look before the start of a short text.
            const std::string quoted = '"' + std::string(text) + (text.ends_with("\\n") ? "\"" : "\\n\"");
            tep_register_print_string(handle, quoted.c_str(), address);
        }
    }
}

ParsedFormat parse_for_printing(const EventKind& kind, std::size_t long_size, NameResolver& resolver) {
    tep_handle* handle = tep_alloc();
    tep_set_long_size(handle, static_cast<int>(long_size));
    tep_set_file_bigendian(handle, TEP_LITTLE_ENDIAN);
    tep_set_function_resolver(handle, NameResolver::resolve, &resolver);
    register_strings(handle, kind, resolver.names);
    tep_event* parsed = nullptr;
    const std::string text = with_guarded_brackets(kind.format.text);
    // The library has no %c. Under the name "ftrace" it would take the fields in order, whatever the print format says,
    // but only under that name does it unpack the arguments of trace_printk().
    const char* group = kind.path == "ftrace/bprint" ? "ftrace" : "events";
    const bool is_read =
        text.find("%c") == std::string::npos && tep_parse_format(handle, &parsed, text.data(), text.size(), group) == 0;
    return {handle, is_read && parsed != nullptr && (parsed->flags & TEP_EVENT_FL_FAILED) == 0};
}

} // namespace

struct EventPrinter::Results {
    static constexpr std::size_t most_events = 65536;

    std::atomic<std::uint32_t> done;
    std::uint32_t sizes[most_events];
    char texts[std::size_t{8} << 20U];
};

void EventPrinter::Unmap::operator()(Results* results) const {
    ::munmap(results, sizeof(Results));
}

bool EventPrinter::can_print(const TraceEvent& event) const {
    const std::vector<TraceField>& fields = event.kind->format.fields;
    return !unprintable_.contains(event.kind) &&
           std::all_of(fields.begin(), fields.end(), [&](const TraceField& field) {
               return field.place == TraceField::Place::fixed || field.bytes_in(event.record);
           });
}

void EventPrinter::give_up_on(const EventKind& kind) {
    if (unprintable_.insert(&kind).second) {
        unprintable_paths_.insert(kind.path);
    }
}

// The child never frees anything: it ends with the batch.
void EventPrinter::print_in_child(std::span<const TraceEvent* const> events) {
    confine_printer();
    tep_set_loglevel(TEP_LOG_NONE);
    NameResolver resolver{names_};
    std::unordered_map<const EventKind*, ParsedFormat> formats;
    // Zeros follow the record, so that the library finds an end to every string.
    std::string padded(3 * longest_event_record, '\0');
    trace_seq text;
    trace_seq_init(&text);
    std::size_t used = 0;
    for (std::uint32_t i = 0; i < events.size() && used + longest_event_text <= sizeof results_->texts; ++i) {
        const TraceEvent& event = *events[i];
        results_->sizes[i] = skipped_event;
        if (can_print(event)) {
            ParsedFormat& format = formats[event.kind];
            format = format.handle != nullptr ? format : parse_for_printing(*event.kind, long_size_, resolver);
            results_->sizes[i] = refused_format;
            std::copy(event.record.begin(), event.record.end(), padded.begin());
            tep_record record{.size = static_cast<int>(event.record.size()), .data = padded.data()};
            tep_event* parsed = format.is_usable ? tep_find_event_by_record(format.handle, &record) : nullptr;
            if (parsed != nullptr) {
                trace_seq_reset(&text);
                tep_print_event(format.handle, &text, &record, "%s", TEP_PRINT_INFO);
            }
            // Some formats are found wanting only as they are used.
            if (parsed != nullptr && (parsed->flags & TEP_EVENT_FL_FAILED) == 0) {
                const std::size_t size = std::min<std::size_t>(text.len, longest_event_text);
                std::memcpy(results_->texts + std::exchange(used, used + size), text.buffer, size);
                results_->sizes[i] = static_cast<std::uint32_t>(size);
            }
            std::fill_n(padded.begin(), event.record.size(), '\0');
        }
        results_->done.store(i + 1, std::memory_order_release);
    }
}

int EventPrinter::run_child(std::span<const TraceEvent* const> events) {
    if (!results_) {
        void* shared = ::mmap(nullptr, sizeof(Results), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (shared == MAP_FAILED) {
            throw core::system_failure("cannot make room to print kernel events", errno);
        }
        results_.reset(static_cast<Results*>(shared));
        names_.find(0); // sorts the symbols once, and not in every child
    }
    results_->done = 0;
    // If it was inherited as ignored, the child's status would be thrown away.
    std::signal(SIGCHLD, SIG_DFL);
    const pid_t child = ::fork();
    if (child < 0) {
        throw core::system_failure("cannot start a process to print kernel events", errno);
    }
    if (child == 0) {
        try {
            print_in_child(events);
        } catch (...) {
            ::_exit(1);
        }
        ::_exit(0);
    }
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

std::vector<std::optional<std::string_view>> EventPrinter::print(std::span<const TraceEvent* const> events) {
    events = events.first(std::min(events.size(), Results::most_events));
    std::vector<std::optional<std::string_view>> texts;
    if (patience_ <= 0) {
        for (const TraceEvent* event : events) {
            give_up_on(*event->kind);
            texts.emplace_back();
        }
        return texts;
    }
    const int status = run_child(events);
    const std::size_t done = std::min<std::size_t>(results_->done, events.size());
    std::string_view rest(results_->texts, sizeof results_->texts);
    for (std::size_t i = 0; i < done; ++i) {
        const std::uint32_t size = results_->sizes[i];
        if (size == refused_format) {
            give_up_on(*events[i]->kind);
        }
        texts.push_back(size <= rest.size() ? std::optional(rest.substr(0, size)) : std::nullopt);
        rest.remove_prefix(texts.back().value_or("").size());
    }
    // Running out of time after fair progress means only that the machine is slow.
    constexpr std::size_t fair_progress = 1000;
    const bool ran_out_of_time = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
    if (done < events.size() && (ran_out_of_time ? done < fair_progress : status != 0 || done == 0)) {
        patience_ -= ran_out_of_time ? 16 : 1;
        give_up_on(*events[done]->kind);
        texts.emplace_back();
    }
    return texts;
}

} // namespace gharial::tools
