#include "core/apc/perf_packer.hpp"

#include "core/base/fields.hpp"

#include <linux/perf_event.h>

#include <algorithm>

namespace gharial::core {
namespace {

std::int64_t perf_word(std::string_view bytes, std::size_t place) {
    return load<std::int64_t>(reinterpret_cast<const std::byte*>(bytes.data()) + place * sizeof(std::int64_t));
}

} // namespace

void PerfPacker::write_frame(std::int32_t cpu, std::string_view records, FrameBuffer& out) {
    out.begin_frame(apc::Frame::perf_data);
    out.p32(cpu);
    const std::size_t length = out.begin_length();
    char* end = out.room(records.size() / 8 * longest_packed);
    last_sample_ = {};
    while (records.size() >= 8) {
        const auto header = static_cast<std::uint64_t>(perf_word(records, 0));
        const std::size_t count = std::clamp<std::size_t>(header >> 51U, 1, records.size() / 8);
        if (static_cast<std::uint32_t>(header) == PERF_RECORD_SAMPLE) {
            end = pack_sample({records.data(), count * 8}, end);
        } else {
            for (std::size_t place = 0; place < count; ++place) {
                end = pack(end, perf_word(records, place));
            }
        }
        records.remove_prefix(count * 8);
    }
    out.advance(end);
    out.end_length(length);
    out.end_frame();
}

char* PerfPacker::pack_sample(std::string_view sample, char* out) {
    const std::size_t count = sample.size() / 8;
    const std::size_t last_count = last_sample_.size() / 8;
    std::size_t shared = 0;
    while (shared < std::min(count, last_count) &&
           perf_word(sample, count - 1 - shared) == perf_word(last_sample_, last_count - 1 - shared)) {
        ++shared;
    }
    if (tail_sizes_.size() <= count) {
        tail_sizes_.resize(count + 1);
    }
    std::uint32_t* const tails = tail_sizes_.data();
    const char* const start = out;
    for (std::size_t place = 0; place < count - shared; ++place) {
        tails[count - place] = static_cast<std::uint32_t>(out - start); // from the front, until the end is known
        out = pack(out, perf_word(sample, place));
    }
    if (shared != 0) {
        out = std::copy_n(last_end_ - tails[shared], tails[shared], out);
    }
    for (std::size_t tail = shared + 1; tail <= count; ++tail) {
        tails[tail] = static_cast<std::uint32_t>(out - start) - tails[tail];
    }
    last_sample_ = sample;
    last_end_ = out;
    return out;
}

} // namespace gharial::core
