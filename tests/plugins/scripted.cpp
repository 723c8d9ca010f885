// A provider that does what its options say. Its one counter, NAME_value, counts its reads from 1.

#include <gharial/events_xml.hpp>
#include <gharial/provider.hpp>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <ctime>

namespace {

using gharial::Status;

class Scripted final : public gharial::Provider {
public:
    using Provider::Provider;

    std::vector<gharial::Option> options() const override {
        return {
            {.name = "name", .default_value = "scripted"},
            {.type = GHARIAL_OPTION_CHOICE,
             .name = "reads",
             .default_value = "steady",
             .choices = "steady,slow,flood,every_second,spinning,malformed,scribbling,chatty,growing,alternating"},
            {.type = GHARIAL_OPTION_CHOICE,
             .name = "fault",
             .default_value = "fail",
             .choices = "fail,busy,throw,crash,fork_and_crash,exit,hang"},
            {.name = "fault_in", .description = "The call that has the fault", .default_value = ""},
            {.type = GHARIAL_OPTION_INTEGER, .minimum = -1, .maximum = 11, .name = "clock", .default_value = "-1"},
            {.type = GHARIAL_OPTION_BOOLEAN, .name = "report_calls", .default_value = "false"},
            {.name = "xml", .description = "In place of its events XML", .default_value = ""},
            {.name = "title", .default_value = "Scripted"},
        };
    }

    Status probe() override { return enter("probe"); }

    Status describe() override {
        gharial::EventsXml xml;
        xml.add_event({{"counter", std::string(host.option("name")) + "_value"},
                       {"title", host.option("title")},
                       {"name", host.option("name")},
                       {"class", "absolute"},
                       {"default", "yes"}});
        host.add_events("scripted.xml", host.option("xml").empty() ? xml.text() : std::string(host.option("xml")));
        return enter("describe");
    }

    Status open(gharial::Request& request) override {
        reads_ = host.option("reads");
        request.counters()[0]->total_bits = reads_ == "growing" ? 64 : 0;
        clock_ = static_cast<clockid_t>(host.integer_option("clock"));
        if (clock_ >= 0 && host.clock(&gharial_host_clock::use_system_clock, clock_) != GHARIAL_OK) {
            return Status::unavailable("no such clock");
        }
        if (reads_ == "spinning") {
            always_ready_ = ::open("/dev/zero", O_RDONLY | O_CLOEXEC);
            host.wake(&gharial_host_wake::watch, always_ready_, POLLIN);
        }
        return enter("open");
    }

    Status start() override { return enter("start"); }

    Status read() override {
        ++count_;
        if (Status status = enter(count_ == 3 ? "third read" : "read"); !status.is_ok()) {
            return status;
        }
        if (reads_ == "slow") {
            ::sleep(1);
        } else if (reads_ == "flood") {
            return flood();
        } else if (reads_ == "spinning" || (reads_ == "every_second" && count_ % 2 == 0)) {
            return Status::nothing();
        } else if (reads_ == "malformed") {
            emit_nonsense();
        } else if (reads_ == "scribbling" && count_ == 3) {
            // The ring is still in its first page, which opens with the position that its writer published.
            auto* unit = static_cast<char*>(host.raw(&gharial_host_raw::reserve, GHARIAL_RAW_AUX, 0, 0, 8, 0));
            char* page = unit - reinterpret_cast<std::uintptr_t>(unit) % 4096;
            std::memset(page, 0x55, 8);
            ::sleep(60);
        } else if (reads_ == "growing") {
            for (int series = 0; series < 20000; ++series) {
                host.emit(gharial::integer_value(0, 0, emitted_++));
            }
        } else if (reads_ == "chatty") {
            for (int line = 0; line < 1000; ++line) {
                host.warn("line " + std::to_string(count_ * 1000 + line) + " \033[2J");
            }
        }
        const bool is_low = reads_ == "alternating" && count_ % 2 == 0;
        host.emit(gharial::integer_value(0, is_low ? 0 : count_), time_now());
        ++emitted_;
        return Status::ok();
    }

    void stop() override { enter("stop"); }

    void close() override {
        enter("close");
        if (always_ready_ >= 0) {
            ::close(always_ready_);
        }
        if (host.boolean_option("report_calls")) {
            host.warn("calls:" + calls_);
            host.warn("reads " + std::to_string(count_) + ", emitted " + std::to_string(emitted_));
        }
    }

private:
    Status enter(std::string_view call) {
        const std::string name(call.substr(call.find(' ') + 1));
        if (!calls_.ends_with(name)) {
            calls_ += " " + name;
        }
        if (host.option("fault_in") != call && host.option("fault_in") != name) {
            return Status::ok();
        }
        const std::string_view fault = host.option("fault");
        if (fault == "throw") {
            throw std::runtime_error("thrown on purpose");
        }
        if (fault == "crash" || (fault == "fork_and_crash" && ::fork() != 0)) {
            std::abort();
        }
        if (fault == "exit") {
            ::_exit(7);
        }
        if (fault == "hang" || fault == "fork_and_crash") {
            ::sleep(3600);
        }
        return fault == "busy" ? Status::busy("another capture has it") : Status::failed("failed on purpose");
    }

    std::uint64_t time_now() const {
        timespec time{};
        if (clock_ < 0 || ::clock_gettime(clock_, &time) != 0) {
            return GHARIAL_NOW;
        }
        return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
    }

    Status flood() {
        const std::vector<gharial_value> batch(1000, gharial::integer_value(0, count_));
        for (int round = 0; round < 100; ++round) {
            host.emit(batch);
            emitted_ += static_cast<std::int64_t>(batch.size());
        }
        return Status::ok();
    }

    /// Eleven things, each of which is one loss.
    void emit_nonsense() const {
        host.emit(gharial::integer_value(1, 0));
        host.emit(gharial_value{.type = 9});
        host.emit(gharial::integer_value(0, 0), 0);
        host.emit(gharial::integer_value(0, 0), host.now() + 3'600'000'000'000);
        const std::uint64_t empty_sample = 9 | std::uint64_t{8} << 48;
        for (const auto& [kind, word] :
             {std::pair(GHARIAL_RAW_PERF, empty_sample), {GHARIAL_RAW_PERF, UINT64_MAX}, {GHARIAL_RAW_STREAM, 0}}) {
            if (void* unit = host.raw(&gharial_host_raw::reserve, kind, 0, 0, sizeof word, GHARIAL_RAW_WAIT)) {
                std::memcpy(unit, &word, sizeof word);
                host.raw(&gharial_host_raw::commit, sizeof word);
            }
        }
        host.raw(&gharial_host_raw::open_stream, 1, "GHARIAL 1");
        host.perf(&gharial_host_perf::existing_maps, 1, "not a mapping\n");
        host.perf(&gharial_host_perf::trace_format, GHARIAL_TRACE_FORMAT, "not a format\n");
        host.perf(&gharial_host_perf::cpu_state, 1'000'000, 1);
    }

    std::string reads_;
    std::string calls_;
    clockid_t clock_ = -1;
    int always_ready_ = -1;
    std::int64_t count_ = 0;
    std::int64_t emitted_ = 0;
};

} // namespace

GHARIAL_PROVIDER(Scripted, .title = "Does as it is told", .version = "1.2")
