#include "tools/trace/trace_store.hpp"

#include "core/base/error.hpp"

#include <gharial/parse.hpp>
#include <linux/perf_event.h>

#include <cerrno>
#include <utility>

namespace gharial::tools {
namespace {

constexpr std::string_view pages_greeting = "FTRACE 2\n";
constexpr std::string_view lines_greeting = "FTRACE 1\n";
constexpr std::size_t lane_piece_size = std::size_t{64} << 10U;
constexpr std::size_t most_lanes = 16384;

} // namespace

TraceStore::TraceStore(const CaptureIndex& index) : cpus_(to_unsigned(index.attribute("ftrace.cpus")).value_or(0)) {}

Lane* TraceStore::open_lane(Lane::Form form, std::int32_t cpu) {
    if (lanes_.size() == most_lanes) {
        fault_ = "it has too many streams";
        return nullptr;
    }
    return &lanes_.emplace_back(Lane{.form = form, .cpu = cpu});
}

void TraceStore::append(Lane* lane, std::string_view bytes) {
    while (lane != nullptr && !bytes.empty() && fault_.empty()) {
        const std::string_view part = bytes.substr(0, lane_piece_size - lane->tail.size());
        bytes.remove_prefix(part.size());
        lane->tail += part;
        if (lane->tail.size() < lane_piece_size) {
            return;
        }
        try {
            const Spool::Extent piece = spool_.reserve(lane_piece_size);
            spool_.write(piece.offset, lane->tail);
            lane->spooled.push_back(piece);
            lane->tail.clear();
        } catch (const core::Error& error) {
            fault_ = error.what();
        }
    }
}

void TraceStore::on_stream_data(std::int32_t stream, std::string_view bytes) {
    Stream& known = streams_[stream];
    if (known.greeting.size() < pages_greeting.size()) {
        const std::string_view part = bytes.substr(0, pages_greeting.size() - known.greeting.size());
        known.greeting += part;
        bytes.remove_prefix(part.size());
        if (known.greeting == pages_greeting) {
            const std::uint64_t number = page_streams_++;
            known.lane = open_lane(Lane::Form::pages, static_cast<std::int32_t>(cpus_ != 0 ? number % cpus_ : number));
        } else if (known.greeting == lines_greeting) {
            known.lane = open_lane(Lane::Form::lines, 0);
        }
    }
    append(known.lane, bytes);
}

void TraceStore::on_sample(const Sample& sample) {
    if (sample.event->type != PERF_TYPE_TRACEPOINT || !fault_.empty()) {
        return;
    }
    ++sample_counts_[sample.event->key];
    Lane*& lane = sample_lanes_[sample.cpu];
    lane = lane != nullptr ? lane : open_lane(Lane::Form::samples, sample.cpu);
    const SampleHeading heading{sample.time, sample.task, sample.event->key,
                                static_cast<std::uint32_t>(sample.raw.size())};
    append(lane, {reinterpret_cast<const char*>(&heading), sizeof heading});
    append(lane, sample.raw);
}

bool LaneReader::read_more() {
    if (next_piece_ > lane_.spooled.size()) {
        return false;
    }
    window_.erase(0, std::exchange(used_, 0));
    if (next_piece_ == lane_.spooled.size()) {
        window_ += lane_.tail;
    } else if (const MappedBytes piece = spool_.map(lane_.spooled[next_piece_]); piece.size() != 0) {
        window_ += piece.text();
    } else {
        throw core::system_failure("cannot read a temporary file", errno);
    }
    ++next_piece_;
    return true;
}

std::string_view LaneReader::take(std::size_t size) {
    while (window_.size() - used_ < size && read_more()) {
    }
    const std::string_view bytes = std::string_view(window_).substr(used_, size);
    used_ += bytes.size();
    return bytes;
}

std::string_view LaneReader::take_line() {
    std::size_t end = window_.find('\n', used_);
    while (end == std::string::npos && window_.size() - used_ < lane_piece_size && read_more()) {
        end = window_.find('\n', used_);
    }
    return take((end == std::string::npos ? window_.size() : end + 1) - used_);
}

} // namespace gharial::tools
