#include "core/flight/flight_recorder.hpp"

#include "core/apc/data_file.hpp"
#include "core/base/clock.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <sys/stat.h>

namespace gharial::core {
namespace {

std::size_t chunk_size_for(std::uint64_t memory) {
    return std::clamp<std::uint64_t>(memory / 256, 4 << 10, 64 << 10);
}

} // namespace

FlightRecorder::FlightRecorder(const CaptureInfo& info, std::uint64_t start, FrameSink& file, Setup setup,
                               Console& console)
    : info_(info), start_(start), file_(file), setup_(std::move(setup)), console_(console),
      triggers_(setup_.plan, info),
      histories_(info.providers.size(), History(chunk_size_for(setup_.plan.memory_bytes))) {}

void FlightRecorder::take(std::int32_t source, const Record& record) {
    if (source == apc::no_provider) {
        return host_records_.append(record);
    }
    const std::uint64_t arrival = now();
    if (record.type == RecordType::values) {
        const record::Values batch(record.payload);
        if (const auto cause = triggers_.check(source, batch.values)) {
            cross_threshold(std::clamp(batch.time, start_, arrival), *cause);
        }
    } else if (record.type == RecordType::span && !setup_.plan.span_triggers.empty()) {
        const auto span = *decode<record::Span>(record.payload);
        if (const auto cause = span.queue != GHARIAL_ALL ? triggers_.check(span) : std::nullopt) {
            cross_threshold(std::clamp(span.end, start_, arrival), *cause);
        }
    }
    const std::size_t before = histories_[source].data_bytes();
    histories_[source].append(record, arrival);
    // The provider that holds the most gives way, so a flood shortens only its own window.
    const bool has_grown = histories_[source].data_bytes() != before;
    while (has_grown && bytes_held() > setup_.plan.memory_bytes) {
        History& largest =
            *std::max_element(histories_.begin(), histories_.end(), [](const auto& left, const auto& right) {
                return left.data_bytes() < right.data_bytes();
            });
        if (!largest.oldest_arrival()) {
            break;
        }
        forget_oldest_of(largest);
    }
}

std::optional<apc::Ending> FlightRecorder::attend(std::uint64_t time, bool is_tick) {
    if (!is_tick) {
        return std::nullopt;
    }
    if (writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) != std::future_status::timeout) {
        report_dump();
    }
    if (!requests_.empty() && !writing_.valid() && time >= requests_.front().to + delivery_time) {
        start_dump();
    }
    std::uint64_t needed_from = window_start(time - delivery_time);
    for (const Request& request : requests_) {
        needed_from = std::min(needed_from, request.from);
    }
    for (std::size_t number = 0; number < histories_.size(); ++number) {
        History& history = histories_[number];
        while (history.oldest_arrival().value_or(never) < needed_from) {
            forget_oldest_of(history);
        }
        if (history.wants_restatement()) {
            setup_.ask_to_restate(static_cast<std::int32_t>(number));
        }
    }
    return std::nullopt;
}

bool FlightRecorder::request_dump(std::uint64_t time, const std::string& cause) {
    add_request({window_start(time), time, time + from_seconds(setup_.plan.after_seconds), cause});
    return true;
}

void FlightRecorder::cross_threshold(std::uint64_t time, const std::string& cause) {
    // A counter that hovers at its limit gives dumps end to end, and not a storm of like ones.
    if (time > covered_until_) {
        const std::uint64_t from = std::max(window_start(time), covered_until_);
        const std::uint64_t to = time + from_seconds(setup_.plan.after_seconds);
        add_request(
            {from, time, dumps_ == 0 ? to : std::max(to, from + from_seconds(setup_.plan.window_seconds)), cause});
    }
}

void FlightRecorder::add_request(Request request) {
    if (dumps_ < setup_.plan.max_dumps) {
        ++dumps_;
        covered_until_ = std::max(covered_until_, request.to);
        const auto later = std::partition_point(requests_.begin(), requests_.end(),
                                                [&](const Request& other) { return other.to <= request.to; });
        requests_.insert(later, std::move(request));
    } else if (!std::exchange(has_refused_dump_, true)) {
        console_.warn(formatted("no more dumps: the limit is {}; raise it with --max-dumps", dumps_));
    }
}

void FlightRecorder::finish(std::uint64_t time, const apc::Ending& ending) {
    report_dump();
    while (!requests_.empty()) {
        requests_.front().to = std::clamp(time, requests_.front().time, requests_.front().to);
        start_dump();
        report_dump();
    }
    for (const std::string& pattern : triggers_.unmatched_patterns()) {
        console_.warn(formatted("no span was named {}, so that trigger could not fire", pattern));
    }
    Dump last = take_window({window_start(time), time, time, ending.cause});
    last.ending = ending;
    for (const std::string& warning : write_dump(last, info_, setup_.root, file_)) {
        console_.warn(warning);
    }
}

std::string FlightRecorder::progress() const {
    return formatted("{} held, {} dumps", byte_size_text(bytes_held()), dumps_);
}

std::uint64_t FlightRecorder::window_start(std::uint64_t trigger_time) const {
    const std::uint64_t window = from_seconds(setup_.plan.window_seconds);
    return trigger_time > start_ + window ? trigger_time - window : start_;
}

std::size_t FlightRecorder::bytes_held() const {
    std::size_t total = 0;
    for (const History& history : histories_) {
        total += history.data_bytes() + history.context_bytes();
    }
    return total;
}

void FlightRecorder::forget_oldest_of(History& history) {
    // Descriptions may take up half of the memory.
    std::size_t room = setup_.plan.memory_bytes / 2;
    for (const History& other : histories_) {
        room -= std::min(room, other.context_bytes());
    }
    history.forget_oldest(room);
}

Dump FlightRecorder::take_window(const Request& request) {
    Dump dump{request.from, request.to, request.time, request.cause};
    for (History& history : histories_) {
        dump.providers.push_back(history.snapshot());
    }
    dump.host_records = host_records_;
    return dump;
}

std::string FlightRecorder::next_dump_path() {
    constexpr std::string_view suffix = ".apc";
    std::string_view stem = setup_.output;
    stem.remove_suffix(stem.ends_with(suffix) ? suffix.size() : 0);
    for (struct stat status{};;) {
        std::string path = formatted("{}-{}{}", stem, ++last_number_, suffix);
        if (::lstat(path.c_str(), &status) != 0) {
            return path;
        }
    }
}

void FlightRecorder::start_dump() {
    Dump window = take_window(requests_.front());
    requests_.pop_front();
    // Without a thread to spare, it is written when it is reported.
    writing_ = std::async(
        std::launch::async | std::launch::deferred,
        [this, dump = std::move(window), path = next_dump_path()]() -> Written {
            try {
                CaptureDirectory directory(path, CaptureDirectory::IfTaken::refuse);
                directory.write_documents(info_);
                DataFile file(directory, setup_.compress);
                directory.keep();
                std::vector<std::string> warnings = write_dump(dump, info_, setup_.root, file);
                if (file.failure()) {
                    warnings.push_back(*file.failure() + "; what was written is kept");
                }
                return {formatted("dumped {:.2f} s to {}: {}", to_seconds(dump.to - dump.from), path, dump.cause),
                        warnings};
            } catch (const std::exception& error) {
                return {"", {formatted("a dump was not written: {}", error.what())}};
            }
        });
}

void FlightRecorder::report_dump() {
    if (!writing_.valid()) {
        return;
    }
    const Written written = writing_.get();
    for (const std::string& warning : written.warnings) {
        console_.warn(warning);
    }
    if (!written.message.empty()) {
        console_.say(written.message);
    }
}

} // namespace gharial::core
