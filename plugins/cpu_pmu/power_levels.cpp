#include "plugins/cpu_pmu/power_levels.hpp"

#include "plugins/cpu_pmu/records.hpp"

#include <poll.h>

#include <algorithm>

namespace gharial::cpu {
namespace {

constexpr std::size_t level_ring_size = 128 << 10;
/// In a sample of a time and raw data.
constexpr std::size_t raw_data_offset = 20;
/// The state of power/cpu_idle when a CPU wakes.
constexpr std::uint32_t idle_exit = UINT32_MAX;

} // namespace

PowerLevels::PowerLevels(const Circumstances& given, const Plan& plan, const PerfClock& clock, Source source)
    : host_(given.host), clock_(clock), source_(source), wish_(given.settings.power_source) {
    for (const PlannedLevel& level : plan.levels) {
        for (const int cpu : level.source == source ? level.cpus : std::vector<int>()) {
            counter_of_[cpu] = level.counter;
        }
    }
    const std::string obstacle =
        wish_ == LevelSource::sysfs ? "cpu_pmu.power_source is sysfs" : prepare_tracepoint(given, plan.kernel);
    const auto can_be_polled = [&](const auto& each) {
        return source == Source::frequency || File(host_, cpu_folder(each.first) + idle_time_file(0));
    };
    if (!obstacle.empty() && wish_ == LevelSource::tracepoint) {
        throw pmu::Error(obstacle);
    }
    if (!obstacle.empty() && std::none_of(counter_of_.begin(), counter_of_.end(), can_be_polled)) {
        throw pmu::Error("these cores have no cpuidle driver to poll, and " + obstacle);
    }
    host_.warn(subject() +
               (tracepoint_ ? " come from the kernel's tracepoint" : " are polled from sysfs: " + obstacle));
}

std::string PowerLevels::subject() const {
    return source_ == Source::frequency ? "CPU frequencies" : "idle states";
}

std::string PowerLevels::prepare_tracepoint(const Circumstances& given, const Kernel& kernel) {
    const std::string name = source_ == Source::frequency ? "power/cpu_frequency" : "power/cpu_idle";
    const auto found = read_tracepoint(host_, given.hardware.tracefs(), name);
    if (!found) {
        return explain_missing_tracepoint(given.hardware.tracefs(), name);
    }
    const auto state = found->offset_of("state");
    const auto cpu = found->offset_of("cpu_id");
    if (!state || !cpu) {
        return "the format of " + name + " lacks `state` or `cpu_id`";
    }
    state_offset_ = raw_data_offset + *state;
    cpu_offset_ = raw_data_offset + *cpu;
    tracepoint_ = kernel.attr(PERF_TYPE_TRACEPOINT, found->id);
    tracepoint_->sample_period = 1;
    tracepoint_->sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_RAW;
    if (const int error = open_ring(given.cpus.online.front())) {
        tracepoint_.reset();
        return "cannot open " + name + ": " + error_text(error) +
               (error == EACCES || error == EPERM ? "; it takes root, or kernel.perf_event_paranoid=-1" : "");
    }
    return {};
}

int PowerLevels::open_ring(int cpu) {
    if (rings_.contains(cpu)) {
        return 0;
    }
    const std::size_t size = std::max(level_ring_size, perf::page_size());
    perf_event_attr attr = *tracepoint_;
    set_watermark(attr, size);
    const CpuRing& opened =
        rings_.try_emplace(cpu, host_, perf::Event(host_, attr, perf::every_task, cpu), size).first->second;
    if (const int error = opened.error()) {
        rings_.erase(cpu);
        return error;
    }
    host_.wake(&gharial_host_wake::watch, opened.owner.fd(), POLLIN);
    return 0;
}

void PowerLevels::add_cpu(int cpu) {
    // Any CPU may set another's frequency, so all are traced.
    const int error = tracepoint_ ? open_ring(cpu) : 0;
    if (error != 0) {
        host_.warn(subject() + " of CPU " + std::to_string(cpu) + " are polled from sysfs: " + error_text(error));
    }
    if (has_started_ && rings_.contains(cpu)) {
        rings_.at(cpu).owner.enable();
    }
    if (const auto counter = counter_of_.find(cpu); counter != counter_of_.end()) {
        Level& level =
            levels_.insert_or_assign(cpu, Level{counter->second, PolledLevel(host_, source_, cpu)}).first->second;
        level.is_traced = rings_.contains(cpu);
        if (has_started_) {
            start_level(cpu, level);
        }
    }
}

void PowerLevels::remove_cpu(int cpu) {
    drain();
    if (rings_.contains(cpu)) {
        host_.wake(&gharial_host_wake::unwatch, rings_.at(cpu).owner.fd());
        rings_.erase(cpu);
    }
    levels_.erase(cpu);
}

void PowerLevels::start() {
    has_started_ = true;
    for (const auto& [cpu, each] : rings_) {
        each.owner.enable();
    }
    for (auto& [cpu, level] : levels_) {
        start_level(cpu, level);
    }
}

void PowerLevels::start_level(int cpu, Level& level) {
    if (!level.is_traced) {
        return;
    }
    // A tracepoint tells only of changes. A CPU has to be awake in order to enable its event.
    level.first = source_ == Source::frequency ? level.file.read() : 0;
    emit(cpu, level, level.first, GHARIAL_NOW);
}

void PowerLevels::drain() {
    std::uint64_t lost = 0;
    changes_.clear();
    for (auto& [cpu, each] : rings_) {
        each.ring.discard([&](const perf::Record& record) {
            if (record.type() == PERF_RECORD_LOST) {
                lost += lost_count(record);
            } else if (record.type() == PERF_RECORD_SAMPLE && std::max(state_offset_, cpu_offset_) < record.size()) {
                changes_.push_back({clock_.to_capture(record.field<std::uint64_t>(8)),
                                    record.field<std::int32_t>(cpu_offset_),
                                    record.field<std::uint32_t>(state_offset_)});
            }
        });
    }
    std::stable_sort(changes_.begin(), changes_.end(),
                     [](const Change& a, const Change& b) { return a.time < b.time; });
    for (const Change& change : changes_) {
        if (const auto found = levels_.find(change.cpu); found != levels_.end()) {
            found->second.has_been_traced = true;
            const std::int64_t state = change.state;
            emit(change.cpu, found->second,
                 source_ == Source::frequency ? state * 1000
                 : change.state == idle_exit  ? 0
                                              : state + 1,
                 change.time);
        }
    }
    if (lost != 0) {
        host_.perf(&gharial_host_perf::lost_in_kernel, lost);
    }
}

void PowerLevels::poll(int cpu, Level& level) {
    if (!level.is_traced) {
        emit(cpu, level, level.file.read(), GHARIAL_NOW);
        return;
    }
    if (source_ != Source::frequency || wish_ != LevelSource::automatic || level.has_been_traced) {
        return;
    }
    // Where firmware or hardware sets the frequency, the tracepoint never fires. It gets one more tick to do so.
    const auto value = level.file.read();
    if ((level.silent_changes != 0 || value != level.first) && ++level.silent_changes == 2) {
        host_.warn("CPU frequencies are polled from sysfs from now on: they changed, and the tracepoint stayed silent");
        level.is_traced = false;
        emit(cpu, level, value, GHARIAL_NOW);
    }
}

void PowerLevels::emit(int cpu, const Level& level, std::optional<std::int64_t> value, std::uint64_t time) const {
    host_.emit(value ? integer_value(level.counter, *value, cpu) : missing_value(level.counter, cpu), time);
}

void PowerLevels::read(bool is_tick) {
    drain();
    if (is_tick) {
        for (auto& [cpu, level] : levels_) {
            poll(cpu, level);
        }
    }
}

void PowerLevels::stop() {
    for (const auto& [cpu, each] : rings_) {
        each.owner.disable();
    }
}

} // namespace gharial::cpu
