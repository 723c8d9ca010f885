#include "tools/sampler/sampler_decoder.hpp"

#include "core/base/format.hpp"
#include "tools/capture/build_id.hpp"
#include "tools/sampler/sampler_keys.hpp"

namespace gharial::tools {
namespace {

std::string sampling_method(std::uint32_t flags) {
    const auto has = [&](std::uint32_t flag) { return (flags & flag) != 0; };
    return core::formatted("{} time by a {} timer{}, counters from {}",
                           has(GHARIAL_SAMPLER_IS_CPU_TIME) ? "CPU" : "wall",
                           has(GHARIAL_SAMPLER_HAS_PERF_TIMER) ? "perf" : "POSIX",
                           has(GHARIAL_SAMPLER_SKIPS_KERNEL) ? " that skips the kernel" : "",
                           has(GHARIAL_SAMPLER_HAS_PERF_COUNTERS) ? "perf" : "getrusage");
}

} // namespace

void SamplerDecoder::on_record(Task from, const gharial_record& record, Cursor payload) {
    if (record.kind != GHARIAL_SAMPLER_FILE && (from.pid <= 0 || from.tid < 0)) {
        throw Malformed("a record is nobody's");
    }
    switch (record.kind) {
    case GHARIAL_SAMPLER_PROCESS:
        add_process(from.pid, static_cast<std::int32_t>(record.word), payload.raw<gharial_sampler_process>());
        break;
    case GHARIAL_SAMPLER_IMAGE: add_image(from.pid, record.word, payload); break;
    case GHARIAL_SAMPLER_READINGS: add_readings(from, record.word, payload); break;
    case GHARIAL_SAMPLER_CALLS:
        // A recorder that came late may have missed the readings before them.
        if (const auto running = running_.find({from.pid, from.tid}); running != running_.end()) {
            running->second.run.add_calls(record.word, payload);
        }
        break;
    case GHARIAL_SAMPLER_END: add_end(from, record.word == 0, payload.u64()); break;
    default: break;
    }
}

void SamplerDecoder::add_process(std::int32_t pid, std::int32_t parent, const gharial_sampler_process& process) {
    const Time time = pass_.time_of(process.time);
    if (!setting_.describes_processes) {
        return;
    }
    // A recorder's stream has each process's images whole, and may say them again.
    if (setting_.is_file && parent > 0) {
        pass_.sinks.send(&Sink::on_fork, ForkRecord{time, {pid, pid}, {parent, parent}});
    }
    const std::string_view name = names_[{pid, pid}] = padded_text(process.name);
    pass_.sinks.send(&Sink::on_name, NameRecord{time, {pid, pid}, name, setting_.is_file && parent <= 0});
}

void SamplerDecoder::add_image(std::int32_t pid, std::uint32_t id_size, Cursor payload) {
    const auto image = payload.raw<gharial_sampler_image>();
    if (image.end <= image.start || id_size > sizeof image.build_id) {
        throw Malformed("an image is impossible");
    }
    const std::string_view id(reinterpret_cast<const char*>(image.build_id),
                              std::min<std::size_t>(id_size, longest_recorded_build_id));
    if (setting_.describes_processes) {
        pass_.sinks.send(&Sink::on_map, MapRecord{pass_.time_of(image.time), pid, image.start, image.end, image.offset,
                                                  0, payload.rest(), id});
    }
}

void SamplerDecoder::add_readings(Task from, std::uint32_t flags, Cursor payload) {
    const Key key{from.pid, from.tid};
    const auto run = payload.raw<gharial_sampler_run>();
    if (const std::string_view name = padded_text(run.name); setting_.describes_processes && names_[key] != name) {
        pass_.sinks.send(&Sink::on_name, NameRecord{pass_.time_of(run.written), from, names_[key] = name});
    }
    if (setting_.depth != Depth::everything) {
        return;
    }
    auto running = running_.find(key);
    if (running == running_.end() || running->second.run.started() != run.started) {
        end_run(running);
        running = running_.emplace(key, Running{ThreadRun(pass_, from, flags, run)}).first;
    }
    running->second.may_end = false;
    running->second.run.add_readings(run, payload);
}

void SamplerDecoder::add_end(Task from, bool is_final, std::uint64_t lost) {
    if (lost > std::numeric_limits<std::uint32_t>::max()) {
        throw Malformed("a count is impossible");
    }
    if (const auto running = running_.find({from.pid, from.tid}); running != running_.end()) {
        running->second.may_end = true;
        send_loss(apc::LossCause::source, lost);
        end_run(is_final ? running : running_.end());
    }
}

void SamplerDecoder::end_run(std::map<Key, Running>::iterator running) {
    if (running == running_.end()) {
        return;
    }
    ThreadRun& run = running->second.run;
    run.finish();
    Rate& rate = rates_[{run.flags() & ~std::uint32_t{GHARIAL_SAMPLER_HAS_ALLOCATIONS}, run.period()}];
    ++rate.runs;
    rate.ticks += run.ticks();
    rate.seconds += static_cast<double>(run.timed()) / 1e9;
    if (!running->second.may_end && !unstopped_) {
        unstopped_ = Task{running->first.first, running->first.second};
    }
    running_.erase(running);
}

void SamplerDecoder::send_loss(apc::LossCause cause, std::uint64_t count) const {
    if (count != 0) {
        pass_.sinks.send(&Sink::on_loss, LossRecord{sampler_keys::provider, pass_.latest, cause, count});
    }
}

void SamplerDecoder::send_rates() const {
    constexpr std::size_t most_notes = 16;
    const auto hertz = [](const Rate& rate) {
        return rate.seconds > 0 ? static_cast<double>(rate.ticks) / rate.seconds : 0;
    };
    Rate all;
    std::size_t notes = 0;
    for (const auto& [method, rate] : rates_) {
        all.ticks += rate.ticks;
        all.seconds += rate.seconds;
        if (notes++ < most_notes) {
            pass_.sinks.send(&Sink::on_note, sampler_keys::provider,
                             core::formatted("{}: {:.1f} Hz achieved of {:g} Hz, {} ticks in {} of a thread",
                                             sampling_method(method.first), hertz(rate),
                                             1e9 / static_cast<double>(method.second), rate.ticks,
                                             rate.runs == 1 ? "one run" : core::formatted("{} runs", rate.runs)));
        }
    }
    pass_.sinks.send(&Sink::on_provider,
                     ProviderRecord{.provider = sampler_keys::provider, .name = "sampler", .rate = hertz(all)});
}

void SamplerDecoder::finish() {
    while (!running_.empty()) {
        end_run(running_.begin());
    }
    send_rates();
    send_loss(apc::LossCause::malformed, malformed());
    if (pass_.call_gaps != 0) {
        pass_.sinks.send(
            &Sink::on_note, sampler_keys::provider,
            core::formatted("calls are missing in {} places; those open there are unfinished", pass_.call_gaps));
    }
    if (pass_.fill_ins_left == 0) {
        pass_.sinks.send(&Sink::on_note, sampler_keys::provider,
                         std::string_view("the threads waited too long for each period to have a sample"));
    }
}

} // namespace gharial::tools
