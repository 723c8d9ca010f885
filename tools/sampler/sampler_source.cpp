#include "tools/sampler/sampler_source.hpp"

#include "core/base/format.hpp"
#include "tools/report/report.hpp"
#include "tools/sampler/sampler_decoder.hpp"
#include "tools/sampler/sampler_keys.hpp"

#include <linux/perf_event.h>
#include <sys/stat.h>

#include <array>

namespace gharial::tools {
namespace {

struct SampledTotal {
    const char* name;
    const char* label;
    const char* units;
    double multiplier = 1;
};

constexpr std::array<SampledTotal, GHARIAL_SAMPLER_TOTALS> sampled_totals{{
    {"sampler_cpu_time", "CPU time", "s", 1e-9},
    {"sampler_minor_faults", "Minor faults", ""},
    {"sampler_major_faults", "Major faults", ""},
    {"sampler_context_switches", "Context switches", ""},
    {"sampler_allocations", "Allocations", ""},
    {"sampler_allocated_bytes", "Allocated", "B"},
}};

void declare_ticks(CaptureIndex& index, std::int32_t key, std::uint64_t clock) {
    index.on_event({.key = key,
                    .type = PERF_TYPE_SOFTWARE,
                    .config = clock,
                    .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN,
                    .max_stack = 1024});
    index.on_sampler(key);
}

} // namespace

bool SamplerSource::wrote(const std::string& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    std::string start(sampler_greeting.size(), '\0');
    start.resize(RegularFile(path).read(0, start));
    return !start.empty() && sampler_greeting.starts_with(start);
}

void SamplerSource::feed_file(const RegularFile& file, Sink& sink) {
    std::string bytes(std::size_t{256} << 10U, '\0');
    std::uint64_t offset = 0;
    for (std::size_t size = 0; (size = file.read(offset, bytes)) != 0; offset += size) {
        sink.on_stream_data(0, {bytes.data(), size});
    }
}

void SamplerSource::on_record(Task /*from*/, const gharial_record& record, Cursor payload) {
    has_records_ = true;
    if (record.kind == GHARIAL_SAMPLER_READINGS) {
        ((record.word & GHARIAL_SAMPLER_IS_CPU_TIME) != 0 ? has_cpu_time_ : has_wall_time_) = true;
        has_allocations_ = has_allocations_ || (record.word & GHARIAL_SAMPLER_HAS_ALLOCATIONS) != 0;
    } else if (record.kind == GHARIAL_SAMPLER_FILE && !heading_ && std::has_single_bit(record.word)) {
        heading_ = Summary{static_cast<std::int64_t>(payload.u64()), std::string(payload.rest()), record.word};
    }
}

void SamplerSource::declare(const Outcome& first_pass, Manifest& manifest, CaptureIndex& index, Sink& names) {
    constexpr Time leeway = 10'000'000'000;
    if (is_file_) {
        index.on_own_stream();
        if (heading_) {
            index.on_summary(*heading_);
        }
    } else if (!first_pass.damage && index.has_own_stream()) {
        last_possible_ = std::min(first_pass.latest, last_possible_) + leeway;
    }
    names.on_provider({.provider = sampler_keys::provider, .name = "sampler"});
    names.on_queue({sampler_keys::provider, sampler_keys::call_queue, "calls"});
    for (int total = 0; total < (has_allocations_ ? GHARIAL_SAMPLER_TOTALS : GHARIAL_SAMPLER_ALLOCATIONS); ++total) {
        const SampledTotal& counter = sampled_totals.at(total);
        const std::int32_t key = sampler_keys::counter(total);
        manifest.counters[key] = {.title = "Thread", .label = counter.label, .units = counter.units};
        index.on_grant(
            {.key = key, .provider = sampler_keys::provider, .name = counter.name, .multiplier = counter.multiplier});
    }
    // Beside a recorder's own samples, ticks would count the same time twice.
    is_the_profile_ = index.has_own_stream() && index.samplers().empty();
    if (is_the_profile_ && has_wall_time_) {
        declare_ticks(index, sampler_keys::wall_ticks, PERF_COUNT_SW_CPU_CLOCK);
    }
    if (is_the_profile_ && has_cpu_time_) {
        declare_ticks(index, sampler_keys::cpu_ticks, PERF_COUNT_SW_TASK_CLOCK);
    }
}

void SamplerSource::replay(const Feed& feed, const CaptureIndex& index, const Sinks& sinks, Depth depth,
                           Outcome& outcome) const {
    if (!index.summary() && is_file_) {
        outcome.damage = Damage{0, "the file's heading is damaged or cut short"};
    }
    if (!index.summary() || depth == Depth::declarations) {
        return;
    }
    SamplerDecoder decoder({index, sinks, names_, last_possible_}, {depth, is_file_, is_the_profile_});
    feed(decoder);
    decoder.finish();
    if (is_file_ || outcome.damage) {
        outcome.latest = std::max(outcome.latest, decoder.latest());
    }
    if (!is_file_) {
        return;
    }
    outcome.damage = decoder.damage();
    if (const auto task = decoder.unstopped(); task && !outcome.damage) {
        outcome.damage =
            Damage{decoder.bytes(), core::formatted("thread {} of process {} was never stopped: the "
                                                    "program is running, or was killed, or could not write",
                                                    task->tid, task->pid)};
    }
}

void SamplerSource::add_switches(Report& report) {
    for (const CounterFigures& counter : report.counters) {
        if (counter.key != sampler_keys::counter(GHARIAL_SAMPLER_SWITCHES)) {
            continue;
        }
        for (ThreadFigures& thread : report.threads) {
            const auto own = counter.tasks.find(thread.task.tid);
            if (own != counter.tasks.end() && thread.context_switches == 0) {
                thread.context_switches = static_cast<std::uint64_t>(std::min(as_real(own->second.series.sum), 1e18));
            }
        }
    }
}

} // namespace gharial::tools
