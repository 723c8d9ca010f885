#include "ftrace_events.h"
#include "plugins/ftrace/atrace.hpp"
#include "plugins/ftrace/counters.hpp"
#include "plugins/ftrace/function_graph.hpp"
#include "plugins/ftrace/recording.hpp"

#include <gharial/parse.hpp>
#include <gharial/tracefs.hpp>

#include <unistd.h>

#include <algorithm>

namespace gharial::ftrace {
namespace {

class Ftrace : public Provider {
public:
    using Provider::Provider;

    std::vector<Option> options() const override { return declared_options(); }

    Status probe() override {
        // Root can mount it if the kernel has it, so a capture with no events need not look at it.
        if (host.root().empty() && ::geteuid() == 0 && !options_ask_for_events(host) &&
            read_text(host, "/proc/filesystems").value_or("").find("\ttracefs\n") != std::string::npos) {
            return Status::ok();
        }
        Status status = check_access(Tracefs(host));
        if (!status.is_ok() && options_ask_for_events(host)) {
            host.warn("no kernel event is recorded: " + status.reason);
        }
        return status;
    }

    Status describe() override {
        host.add_events("events/ftrace.xml", ftrace_events_xml);
        if (const std::string problem = why_no_atrace(std::string(host.option("atrace_program"))); !problem.empty()) {
            constexpr std::string_view mark = "counter=\"atrace_";
            const std::string_view xml = ftrace_events_xml;
            for (std::size_t at = xml.find(mark); at != std::string_view::npos; at = xml.find(mark, at + 1)) {
                std::string_view rest = xml.substr(xml.find('"', at) + 1);
                host.withdraw(std::string(take_until(rest, '"')), problem);
            }
        }
        return Status::ok();
    }

    Status adopt(std::string_view counter, const Attributes& attributes) override {
        return check_counter(counter, attributes);
    }

    void run_checks() override {
        const Tracefs tracefs(host);
        if (!tracefs) {
            return;
        }
        const Folder top(host, tracefs.path());
        const auto check = [this](const char* name, bool has, const std::string& finding, const std::string& lack,
                                  const char* fix) {
            has ? host.check_passed(name, finding) : host.check_limited(name, lack, fix);
        };
        check("instances", top.has("instances"), "each capture has a buffer of its own",
              "captures must share the top-level buffer", "use Linux 3.10 or later");
        const std::string clock = choose_clock(top, "auto");
        check("trace clock", clock == "mono_raw", "events have the samples' clock",
              "times are converted from '" + clock + "'", "use Linux 4.2 or later");
        check("kprobes", top.has("kprobe_events"), "kernel functions can be probed", "this kernel has none",
              "build it with CONFIG_KPROBE_EVENTS=y");
        check("function_graph", offers_function_graph(top), "kernel calls can be traced", "this kernel lacks it",
              "build it with CONFIG_FUNCTION_GRAPH_TRACER=y");
    }

    Status open(Request& request) override {
        if (request.counters().empty() && !options_ask_for_events(host)) {
            clear_leftovers();
            return Status::nothing();
        }
        Tracefs tracefs(host);
        if (Status status = check_access(tracefs); !status.is_ok()) {
            return status;
        }
        try {
            recording_.emplace(Folder(host, tracefs.path()), request);
        } catch (const Busy& busy) {
            return Status::busy(busy.what());
        }
        if (recording_->is_empty()) {
            recording_.reset();
            return Status::unavailable(why_nothing_is_recorded(request));
        }
        tracefs_ = std::move(tracefs);
        // The kernel's buffers are sized for this, whatever the counters' rate.
        request.grant_rate(std::clamp(request.rate(), 10.0, 100.0));
        return Status::ok();
    }

    Status start() override {
        return with_recording([](Recording& recording) { recording.start(); });
    }
    Status read() override {
        return with_recording([](Recording& recording) { recording.read(); });
    }
    Status restate() override {
        return with_recording([](Recording& recording) { recording.describe(); });
    }
    void stop() override {
        with_recording([](Recording& recording) { recording.stop(); });
    }

    void close() override {
        recording_.reset();
        tracefs_ = {};
    }

private:
    Status check_access(const Tracefs& tracefs) const {
        if (!tracefs) {
            return Status::unavailable(tracefs.reason());
        }
        const int error = Folder(host, tracefs.path()).open("tracing_on", O_WRONLY).error();
        return error == 0 ? Status::ok()
                          : Status::unavailable(tracefs.path() + " cannot be written: " + error_text(error) +
                                                (error == EROFS ? "; remount it read-write" : "; run as root"));
    }

    static std::string why_nothing_is_recorded(const Request& request) {
        Words reasons;
        for (const gharial_counter* counter : request.counters()) {
            if (counter->grant == GHARIAL_GRANT_REFUSED && reasons.size() < 3) {
                reasons.emplace_back(counter->reason);
            }
        }
        return reasons.empty() ? "none of the events that were asked for can be recorded" : joined(reasons, "; ");
    }

    void clear_leftovers() const {
        if (::geteuid() != 0 || !MeetingPlace::has_leftovers(host)) {
            return;
        }
        try {
            if (const Tracefs tracefs(host); check_access(tracefs).is_ok()) {
                const Ledger clears_them(Folder(host, tracefs.path()));
            }
        } catch (const Busy& busy) {
            host.debug(busy.what());
        }
    }

    template <typename Call>
    Status with_recording(Call call) {
        if (recording_) {
            call(*recording_);
        }
        return Status::ok();
    }

    Tracefs tracefs_;
    std::optional<Recording> recording_;
};

} // namespace
} // namespace gharial::ftrace

GHARIAL_PROVIDER(gharial::ftrace::Ftrace, .title = "Kernel events", .version = GHARIAL_VERSION,
                 .flags = GHARIAL_PROVIDER_ALWAYS_OPEN, .default_rate = 10)
