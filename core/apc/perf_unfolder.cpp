#include "core/apc/perf_unfolder.hpp"

#include <algorithm>

namespace gharial::core {

std::string_view PerfUnfolder::unfold(Cursor body) {
    const std::int32_t cpu_number = body.p32();
    Cursor records(body.take(body.u32()));
    frame_.clear();
    frame_.p32(static_cast<std::int32_t>(apc::Frame::perf_data));
    frame_.p32(cpu_number);
    const std::size_t length = frame_.begin_length();
    fold::Cpu& cpu = memory_.cpu(cpu_number);
    for (std::size_t total = 0; !records.empty();) {
        unfold_record(records, body, cpu);
        if ((total += record_.size()) > fold::most_frame_words) {
            throw Malformed("a folded frame holds too much");
        }
        char* out = frame_.room(record_.size() * longest_packed);
        for (const std::uint64_t word : record_) {
            out = pack(out, static_cast<std::int64_t>(word));
        }
        frame_.advance(out);
    }
    if (!body.empty()) {
        throw Malformed("a folded frame has more times than records");
    }
    frame_.end_length(length);
    return frame_.contents();
}

void PerfUnfolder::unfold_record(Cursor& records, Cursor& times, fold::Cpu& cpu) {
    const std::size_t opening = records.count();
    const std::size_t count = opening / 2;
    const bool is_sample = opening % 2 != 0;
    if (count == 0 || count > fold::most_record_words) {
        throw Malformed("a folded record has an impossible length");
    }
    fold::Track& track = cpu.tracks[is_sample ? 1 : 0];
    record_.resize(count);

    const std::size_t time_place = fold::Track::time_place(is_sample, count);
    const unsigned surprises = records.raw<std::uint8_t>();
    const std::size_t head = std::min(count, fold::head_words);
    for (std::size_t place = 0; place < head; ++place) {
        record_[place] = place == time_place              ? 0
                         : (surprises >> place & 1U) != 0 ? take_word(records)
                                                          : track.predict(is_sample, record_.data(), count, place);
    }
    if (count > head) {
        const std::size_t fresh = records.count();
        if (fresh > count - head || count - head - fresh > track.words.size()) {
            throw Malformed("a folded record repeats more than came before it");
        }
        std::generate_n(&record_[head], fresh, [&] { return take_word(records); });
        const auto shared = static_cast<std::ptrdiff_t>(count - head - fresh);
        std::copy(track.words.end() - shared, track.words.end(), record_.end() - shared);
    }
    track.words = record_;

    record_[0] = (record_[0] & fold::header_kind_bits) | std::uint64_t{count} << 51U;
    if (time_place < count) {
        record_[time_place] = cpu.predict_time(is_sample) + static_cast<std::uint64_t>(times.p64());
        cpu.learn_time(is_sample, record_[time_place]);
    }
}

std::uint64_t PerfUnfolder::take_word(Cursor& records) {
    const unsigned first = records.raw<std::uint8_t>();
    if ((first & fold::is_new) == 0) {
        return memory_.known[(unsigned{records.raw<std::uint8_t>()} << 8U | first) >> 1U];
    }
    std::uint64_t word = 0;
    if ((first & fold::is_whole) != 0) {
        word = records.u64();
    } else {
        word = memory_.regions[first >> 2U] << fold::region_bits;
        std::memcpy(&word, records.take(fold::region_bits / 8).data(), fold::region_bits / 8);
    }
    memory_.learn(word);
    return word;
}

} // namespace gharial::core
