#include "core/apc/perf_folder.hpp"

#include <linux/perf_event.h>

#include <algorithm>

namespace gharial::core {

bool PerfFolder::fold(Cursor body, FrameBuffer& out) {
    std::int32_t cpu_number = 0;
    try {
        cpu_number = body.p32();
        if (const std::uint32_t size = body.u32(); size != body.left() || !unpack_records(body)) {
            return false;
        }
    } catch (const Malformed&) {
        return false;
    }
    fold_words(cpu_number, out);
    return true;
}

bool PerfFolder::fold_unpacked(std::int32_t cpu, std::string_view records, FrameBuffer& out) {
    word_count_ = records.size() / 8;
    if (records.size() % 8 != 0 || word_count_ > fold::most_frame_words) {
        return false;
    }
    words_.resize(std::max(words_.size(), word_count_));
    records.copy(reinterpret_cast<char*>(words_.data()), records.size());
    for (std::size_t first = 0; first < word_count_; first += words_[first] >> 51U) {
        const std::size_t size = words_[first] >> 48U;
        if (size == 0 || size % 8 != 0 || size / 8 > word_count_ - first) {
            return false;
        }
    }
    fold_words(cpu, out);
    return true;
}

void PerfFolder::fold_words(std::int32_t cpu_number, FrameBuffer& out) {
    new_words_.clear();
    times_.clear();
    out.begin_frame(apc::Frame::folded_perf_data);
    out.p32(cpu_number);
    const std::size_t length = out.begin_length();
    fold::Cpu& cpu = memory_.cpu(cpu_number);
    for (std::size_t first = 0; first < word_count_;) {
        const std::size_t count = words_[first] >> 51U;
        out.advance(fold_record({&words_[first], count}, cpu, out.room((count + 3) * longest_packed)));
        first += count;
    }
    out.end_length(length);
    out.bytes(times_.contents());
    out.end_frame();
}

bool PerfFolder::unpack_records(Cursor body) {
    for (word_count_ = 0; !body.empty();) {
        const auto header = static_cast<std::uint64_t>(body.p64());
        const std::size_t size = header >> 48U;
        const std::size_t end = word_count_ + size / 8;
        if (size == 0 || size % 8 != 0 || end > fold::most_frame_words) {
            return false;
        }
        if (end > words_.size()) {
            words_.resize(end);
        }
        std::uint64_t* word = &words_[word_count_];
        *word++ = header;
        for (const std::uint64_t* last = words_.data() + end; word != last; ++word) {
            *word = static_cast<std::uint64_t>(body.p64());
        }
        word_count_ = end;
    }
    return true;
}

char* PerfFolder::fold_record(std::span<std::uint64_t> record, fold::Cpu& cpu, char* out) {
    const std::size_t count = record.size();
    const bool is_sample = static_cast<std::uint32_t>(record[0]) == PERF_RECORD_SAMPLE;
    fold::Track& track = cpu.tracks[is_sample ? 1 : 0];
    record[0] &= fold::header_kind_bits;

    const std::size_t time_place = fold::Track::time_place(is_sample, count);
    if (time_place < count) {
        const std::uint64_t time = record[time_place];
        times_.p64(static_cast<std::int64_t>(time - cpu.predict_time(is_sample)));
        cpu.learn_time(is_sample, time);
        new_words_.push_back(time); // in another layout it may be an address
        record[time_place] = 0;
    }

    out = pack(out, static_cast<std::int64_t>(count * 2 + (is_sample ? 1 : 0)));
    char* const surprises = out++;
    unsigned mask = 0;
    const std::size_t head = std::min(count, fold::head_words);
    for (std::size_t place = 0; place < head; ++place) {
        if (place != time_place && record[place] != track.predict(is_sample, record.data(), count, place)) {
            mask |= 1U << place;
            out = put(record[place], out);
        }
    }
    *surprises = static_cast<char>(mask);

    if (count > head) {
        // The outer frames of a stack change least.
        const auto tail = record.subspan(head);
        const std::size_t shared =
            std::mismatch(tail.rbegin(), tail.rend(), track.words.rbegin(), track.words.rend()).first - tail.rbegin();
        out = pack(out, static_cast<std::int64_t>(tail.size() - shared));
        for (const std::uint64_t word : tail.first(tail.size() - shared)) {
            out = put(word, out);
        }
    }
    track.words.assign(record.begin(), record.end());
    return out;
}

char* PerfFolder::put(std::uint64_t word, char* out) {
    if (const unsigned place = fold::Memory::place_of(word); memory_.known[place] == word) {
        const auto code = static_cast<std::uint16_t>(place << 1U);
        std::memcpy(out, &code, sizeof code);
        return out + sizeof code;
    }
    const unsigned region = fold::Memory::region_of(word);
    const bool is_near = memory_.regions[region] == word >> fold::region_bits;
    *out++ = static_cast<char>(is_near ? region << 2U | fold::is_new : fold::is_whole | fold::is_new);
    std::memcpy(out, &word, sizeof word);
    memory_.learn(word);
    new_words_.push_back(word);
    return out + (is_near ? fold::region_bits / 8 : sizeof word);
}

} // namespace gharial::core
