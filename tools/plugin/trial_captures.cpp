#include "tools/plugin/trial_captures.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/plugin/leaks.hpp"
#include "tools/plugin/own_time.hpp"

#include <algorithm>

namespace gharial::tools::plugin {
namespace {

bool is_fault(const Status& status) {
    return status.code != GHARIAL_OK && status.code != GHARIAL_NOTHING;
}

std::string reason_in(const Status& status) {
    return status.reason.empty() ? "it gave no reason" : status.reason;
}

std::string milliseconds_text(std::uint64_t nanoseconds) {
    return core::formatted("{:.{}f} ms", static_cast<double>(nanoseconds) / core::millisecond,
                           nanoseconds < core::millisecond ? 3 : 0);
}

/// By the median, so that one slow read does not count.
void judge_speed(std::vector<std::uint64_t> durations, double rate, Reporter& reporter) {
    std::sort(durations.begin(), durations.end());
    const std::uint64_t usual = durations[durations.size() / 2];
    const std::uint64_t allowed = rate > 0 ? core::from_seconds(1 / std::max(rate, 1e-6)) : core::second;
    if (usual > allowed) {
        reporter.fail(Check::read_speed,
                      core::formatted("a read takes {}, and its rate allows {}", milliseconds_text(usual),
                                      milliseconds_text(allowed)),
                      "grant a lower rate in open, or wait for the device with ext/wake.h and not in read");
    } else {
        reporter.pass(Check::read_speed, "a read takes " + milliseconds_text(usual));
    }
}

std::size_t data_in(const testing::Capture& capture) {
    return capture.jobs.size() + capture.raw.size() +
           std::count_if(capture.readings.begin(), capture.readings.end(),
                         [](const testing::Reading& reading) { return reading.value.type != GHARIAL_VALUE_MISSING; });
}

/// A short capture of an open plugin, at about its own pace. False if it cannot be read.
bool read_for_a_while(Trial& trial) {
    constexpr std::size_t fewest_reads = 3;
    constexpr std::size_t most_reads = 12;
    constexpr double slowest_pace = 40;
    const double rate = trial.host.capture().rate;
    const auto pause = static_cast<useconds_t>(1e6 / (rate > slowest_pace ? rate : slowest_pace));
    std::vector<std::uint64_t> durations;
    std::size_t failures = 0;
    Status last;
    for (const auto end = core::now() + core::second;
         durations.size() < fewest_reads || (durations.size() < most_reads && core::now() < end);) {
        const std::int64_t began = own_time();
        last = trial.host.read();
        durations.push_back(std::max<std::int64_t>(own_time() - began, 0));
        failures += is_fault(last) ? 1 : 0;
        trial.report_violations();
        ::usleep(pause);
    }
    judge_speed(durations, rate, trial.reporter);
    if (failures == durations.size()) {
        trial.reporter.fail(
            Check::lifecycle, "every read failed: " + reason_in(last),
            "correct that; if this machine cannot be read, answer GHARIAL_UNAVAILABLE in probe or open");
        return false;
    }
    trial.host.read();
    trial.host.restate();
    trial.host.close();
    const std::size_t data = data_in(trial.host.capture());
    if (data == 0) {
        trial.reporter.warn(Check::values, core::formatted("{} reads gave no value", durations.size() + 2),
                            "call emit in read. If it needs work on the device, run some during the check");
    }
    trial.reporter.pass(Check::values, core::formatted("{} in {} reads", data, durations.size() + 2));
    trial.reporter.pass(Check::time, "each is near the present, and none goes backwards");
    return true;
}

void report_leaks(const Repetition& repetition, std::string_view of_what, const char* fix, Reporter& reporter) {
    if (!repetition.leaks.empty()) {
        reporter.fail(Check::leaks, core::formatted("each {} leaks {}", of_what, core::join(repetition.leaks, " and ")),
                      fix);
    }
}

void reopen_many_times(const std::vector<testing::Counter>& counters, Trial& trial) {
    std::optional<std::string> fault;
    const auto open = [&](const std::vector<testing::Counter>& chosen) {
        const Status status = trial.host.open_counters(chosen);
        // A part of the counters may need nothing of it.
        if (is_fault(status) || (!status.is_ok() && chosen.size() == counters.size())) {
            fault = reason_in(status);
        }
        return status.is_ok();
    };
    // A user may choose any counter alone, and its index is then 0.
    if (counters.size() > 1 && open({counters.back()})) {
        trial.host.read();
        trial.host.close();
    }
    const Repetition rounds = repeat_and_find_leaks([&] {
        const bool is_open = !fault && open(counters);
        trial.host.close();
        trial.host.forget_data();
        return is_open;
    });
    if (fault || !open(counters)) {
        trial.reporter.fail(Check::reopening, "it did not open again after close: " + *fault,
                            "make close undo all that open and start did");
        return;
    }
    report_leaks(rounds, "open and close", "release in close whatever open, start and read took", trial.reporter);

    Status last;
    std::uint64_t failures = 0;
    const Repetition reads = repeat_and_find_leaks([&] {
        last = trial.host.read();
        failures += is_fault(last) ? 1 : 0;
        trial.host.forget_data();
        return true;
    });
    trial.host.close();
    if (failures == reads.times) {
        trial.reporter.fail(Check::reopening, "once it had been opened again, every read failed: " + reason_in(last),
                            "set up in open whatever close undoes");
    }
    report_leaks(reads, "read", "reuse it from one read to the next: a capture may last for days", trial.reporter);
    trial.reporter.pass(Check::reopening, core::formatted("{} rounds of open and close", rounds.times));
    trial.reporter.pass(Check::leaks, core::formatted("none in those, or in {} reads", reads.times));
}

} // namespace

bool Trial::accept(std::string_view call, const Status& status) {
    report_violations();
    if (status.code == GHARIAL_UNAVAILABLE || status.code == GHARIAL_BUSY) {
        reporter.give_up(core::formatted("it is {} here: {}", status.code == GHARIAL_BUSY ? "busy" : "unavailable",
                                         reason_in(status)));
    } else if (is_fault(status)) {
        reporter.fail(Check::lifecycle, core::formatted("{} failed: {}", call, reason_in(status)),
                      "correct that, or give it what it needs with --set or --root. Where its hardware is absent, "
                      "answer GHARIAL_UNAVAILABLE in probe");
    }
    return !is_fault(status);
}

void Trial::report_violations() {
    using Kind = testing::Violation::Kind;
    const std::vector<testing::Violation> violations = host.violations();
    for (; violations_reported < violations.size(); ++violations_reported) {
        const testing::Violation& violation = violations[violations_reported];
        reporter.fail(violation.kind == Kind::time     ? Check::time
                      : violation.kind == Kind::values ? Check::values
                                                       : Check::lifecycle,
                      violation.what, violation.fix);
    }
}

void try_captures(const std::vector<testing::Counter>& counters, Trial& trial) {
    const Status opened = trial.host.open_counters(counters);
    if (opened.code == GHARIAL_NOTHING) {
        trial.reporter.give_up("it finds nothing to record here");
    }
    if (!trial.accept("open or start", opened) || !opened.is_ok() || !read_for_a_while(trial)) {
        return;
    }
    trial.reporter.pass(Check::lifecycle, "it calls the host only when and where it may");
    trial.report_violations();
    trial.reporter.begin(Check::reopening);
    reopen_many_times(counters, trial);
}

} // namespace gharial::tools::plugin
