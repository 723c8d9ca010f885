#include "tools/report/event_listing.hpp"

#include "core/base/console.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/report/selection.hpp"
#include "tools/trace/trace_reader.hpp"

#include <fnmatch.h>
#include <gharial/parse.hpp>

namespace gharial::tools {
namespace {

/// Nearly all text is, and needs no closer look.
bool is_plain_ascii(std::string_view text) {
    return std::all_of(text.begin(), text.end(),
                       [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; });
}

class EventListing final : public TraceSink {
public:
    EventListing(KernelNames& names, const Selection& selection, std::string_view patterns, bool as_json)
        : names_(names), selection_(selection), as_json_(as_json) {
        while (!patterns.empty()) {
            patterns_.emplace_back(trim(take_until(patterns, ',')));
        }
    }

    bool wants_text(const EventKind& kind) override {
        const auto matches = [&](const std::string& pattern) {
            return ::fnmatch(pattern.c_str(), kind.path.c_str(), 0) == 0 ||
                   ::fnmatch(pattern.c_str(), kind.name.c_str(), 0) == 0;
        };
        wanted_.resize(std::max(wanted_.size(), kind.number + 1));
        wanted_[kind.number] = patterns_.empty() || std::any_of(patterns_.begin(), patterns_.end(), matches);
        return wanted_[kind.number];
    }

    void on_trace_event(const TraceEvent& event) override {
        constexpr std::size_t most_unwritten = 65536;
        if (!wanted_[event.kind->number] || !selection_.has(event.time, event.cpu, event.task)) {
            return;
        }
        as_json_ ? add_object(event) : add_line(event);
        ++listed_;
        if (out_.size() > most_unwritten) {
            core::print_result(out_);
            out_.clear();
        }
    }

    void on_overrun(const TraceOverrun& overrun) override {
        if (!as_json_ && selection_.times().contains(overrun.time) && selection_.has_cpu(overrun.cpu)) {
            add_time_and_cpu(overrun.time, overrun.cpu);
            out_ += core::formatted("({} events lost)\n", overrun.count);
        }
    }

    void on_trace_end() override { core::print_result(as_json_ ? out_ + (listed_ == 0 ? "[]\n" : "\n]\n") : out_); }

    std::uint64_t listed() const { return listed_; }

private:
    void add_padded(std::int64_t value, std::size_t width, char filler) {
        const std::size_t start = out_.size();
        append_decimal(out_, value, true);
        out_.insert(start, width - std::min(width, out_.size() - start), filler);
    }

    void add_time_and_cpu(Time time, std::int32_t cpu) {
        constexpr Time second = 1'000'000'000;
        if (time < 0 && time > -second) {
            out_ += "  -0";
        } else {
            add_padded(time / second, 4, ' ');
        }
        out_ += '.';
        add_padded(std::abs(time % second), 9, '0');
        out_ += " [";
        add_padded(cpu, 3, '0');
        out_ += "] ";
    }

    void add_printable(std::string_view text) { is_plain_ascii(text) ? out_ += text : out_ += core::printable(text); }

    void add_line(const TraceEvent& event) {
        constexpr std::size_t task_width = 23;
        add_time_and_cpu(event.time, event.cpu);
        const std::size_t start = out_.size();
        add_printable(event.task_name.empty() ? "<...>" : event.task_name);
        out_ += '-';
        event.task.tid >= 0 ? append_decimal(out_, event.task.tid, true) : out_.push_back('?');
        out_.resize(std::max(out_.size(), start + task_width) + 1, ' ');
        add_printable(event.kind->path);
        out_ += event.text.empty() ? "" : ": ";
        add_printable(event.text);
        out_ += '\n';
    }

    static void add_string(std::string& to, std::string_view text) {
        is_plain_ascii(text) ? to.append("\"").append(text) += '"' : to += core::json_string(text);
    }

    static void add_key(std::string& to, std::string_view name) {
        to += to.empty() || to.back() == '{' ? "" : ", ";
        add_string(to, name);
        to += ": ";
    }

    void add_member(std::string_view name, std::int64_t value, bool is_known = true) {
        add_key(out_, name);
        is_known ? append_decimal(out_, value, true) : void(out_ += "null");
    }

    void add_member(std::string_view name, std::string_view text) {
        add_key(out_, name);
        add_string(out_, text);
    }

    void add_object(const TraceEvent& event) {
        out_ += listed_ == 0 ? "[\n{" : ",\n{";
        add_member("time_ns", event.time);
        add_member("cpu", event.cpu);
        add_member("pid", event.task.pid, event.task.pid >= 0);
        add_member("tid", event.task.tid, event.task.tid >= 0);
        add_member("comm", event.task_name);
        add_member("event", event.kind->path);
        add_member("text", event.text);
        out_ += ", \"fields\": {";
        symbols_.clear();
        undecoded_.clear();
        if (event.is_line) {
            add_line_fields(event);
        }
        for (const TraceField& field : event.kind->format.fields) {
            if (!field.is_common && !event.record.empty()) {
                const auto string = names_.string_of(field, event.record);
                string ? add_member(field.name, *string) : add_field(field, field.bytes_in(event.record));
            }
        }
        out_ += '}';
        out_ += symbols_.empty() ? "" : ", \"symbols\": {" + symbols_ + '}';
        out_ += undecoded_.empty() ? "" : ", \"undecoded\": [" + undecoded_ + ']';
        out_ += '}';
    }

    void add_line_fields(const TraceEvent& event) {
        if (event.kind->role == EventRole::marker) {
            add_member("buf", event.text);
            return;
        }
        std::string_view rest = event.text;
        while (const auto field = take_text_field(rest)) {
            const auto number = to_integer(field->value, 0);
            number ? add_member(field->name, *number) : add_member(field->name, field->value);
        }
    }

    void add_field(const TraceField& field, std::optional<std::string_view> bytes) {
        add_key(out_, field.name);
        if (!bytes || field.is_opaque || field.is_text_pointer) {
            add_string(undecoded_ += undecoded_.empty() ? "" : ", ", field.name);
        }
        if (!bytes) {
            out_ += "null";
        } else if (field.shape == TraceField::Shape::text) {
            add_string(out_, *bytes);
        } else {
            const bool is_array = field.shape == TraceField::Shape::array;
            const char* comma = "";
            bool any_named = false;
            out_ += is_array ? "[" : "";
            for_each_item(field, *bytes, [&](std::int64_t value) {
                append_decimal(out_ += std::exchange(comma, ", "), value, field.is_signed);
                any_named = any_named || (field.may_be_address && !names_.find(value).function.empty());
            });
            out_ += is_array ? "]" : "";
            if (any_named) {
                add_symbols(field, *bytes);
            }
        }
    }

    void add_symbols(const TraceField& field, std::string_view bytes) {
        const bool is_array = field.shape == TraceField::Shape::array;
        const char* comma = "";
        add_key(symbols_, field.name);
        symbols_ += is_array ? "[" : "";
        for_each_item(field, bytes, [&](std::int64_t value) {
            const std::string name = names_.name(value);
            symbols_ += std::exchange(comma, ", ");
            name.empty() ? void(symbols_ += "null") : add_string(symbols_, name);
        });
        symbols_ += is_array ? "]" : "";
    }

    KernelNames& names_;
    const Selection& selection_;
    bool as_json_;
    std::vector<std::string> patterns_;
    std::vector<bool> wanted_; ///< by the kind's number
    std::uint64_t listed_ = 0;
    std::string out_;
    std::string symbols_; ///< these two are of the event in hand
    std::string undecoded_;
};

} // namespace

std::vector<std::string> list_events(const std::string& directory, const std::string& patterns, const Filters& filters,
                                     bool as_json) {
    const Capture capture(directory);
    const Selection selection(capture, filters);
    Processes processes;
    KernelSymbols kernel;
    TraceStore store(capture.index());
    const Outcome outcome = capture.replay({&processes, &kernel, &store}, Depth::everything);
    processes.settle();

    TraceReader reader(capture, store, processes, kernel);
    EventListing listing(reader.names(), selection, patterns, as_json);
    reader.read({&listing});

    std::vector<std::string> warnings = reader.warnings();
    for (const auto& [cpu, count] : reader.overruns()) {
        warnings.push_back(core::formatted("the kernel lost {} events on CPU {}", count, cpu));
    }
    if (outcome.damage) {
        warnings.push_back(outcome.damage->text());
    }
    if (reader.hits().empty()) {
        warnings.emplace_back("the capture has no kernel events; record some with -e GROUP/EVENT");
    } else if (listing.listed() == 0 && filters.any()) {
        warnings.emplace_back("no event passes the filters");
    } else if (listing.listed() == 0) {
        warnings.push_back(core::formatted("no event matches {}; gharial report lists those that it has", patterns));
    }
    return warnings;
}

} // namespace gharial::tools
