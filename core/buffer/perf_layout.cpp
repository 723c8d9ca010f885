#include "core/buffer/perf_layout.hpp"

#include <bit>

namespace gharial::core {
namespace {

constexpr std::uint64_t trailer_fields = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                                         PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;

/// Steps through a record's 64-bit words, and remembers if it ran out.
class Words {
public:
    Words(Bytes record, std::size_t position) : record_(record), position_(position) {}

    bool fit() const { return position_ <= record_.size() / 8; }

    void skip(std::uint64_t count, std::uint64_t words_each = 1) {
        position_ += std::min<std::uint64_t>(count, record_.size()) * words_each;
    }

    std::uint64_t next() {
        ++position_;
        return fit() ? load<std::uint64_t>(record_.data() + (position_ - 1) * 8) : 0;
    }

private:
    Bytes record_;
    std::size_t position_;
};

void skip_readings(Words& words, std::uint64_t format) {
    constexpr std::uint64_t format_lost = 1U << 4;
    const std::uint64_t count = (format & PERF_FORMAT_GROUP) != 0 ? words.next() : 1;
    words.skip(std::popcount(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)));
    words.skip(count, 1 + std::popcount(format & (PERF_FORMAT_ID | format_lost)));
}

void skip_branches(Words& words, std::uint64_t branch_type) {
    constexpr std::uint64_t has_hardware_index = 1U << 17;
    constexpr std::uint64_t has_counters = 1U << 19;
    words.skip(words.next(), (branch_type & has_counters) != 0 ? 4 : 3);
    words.skip((branch_type & has_hardware_index) != 0 ? 1 : 0);
}

/// The record is long enough for its type.
bool has_overlong_build_id(const perf_event_header& header, Bytes record) {
    constexpr std::uint16_t misc_has_build_id = 1U << 14;
    constexpr std::size_t size_at = 40;
    constexpr int longest = 20;
    return header.type == PERF_RECORD_MMAP2 && (header.misc & misc_has_build_id) != 0 &&
           std::to_integer<int>(record[size_at]) > longest;
}

std::size_t least_body_words(std::uint32_t type) {
    switch (type) {
    case PERF_RECORD_MMAP2: return 9;
    case PERF_RECORD_MMAP: return 5;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
    case PERF_RECORD_THROTTLE:
    case PERF_RECORD_UNTHROTTLE:
    case PERF_RECORD_AUX: return 3;
    case PERF_RECORD_COMM:
    case PERF_RECORD_LOST:
    case PERF_RECORD_READ: return 2;
    case PERF_RECORD_LOST_SAMPLES:
    case PERF_RECORD_SWITCH_CPU_WIDE: return 1;
    default: return 0;
    }
}

/// A sample's fields count from its start; any other record's count back from its end.
std::optional<std::uint64_t> field_of(Bytes record, bool is_sample, std::uint64_t fields_before,
                                      std::uint64_t fields_after) {
    const std::size_t count = record.size() / 8;
    const std::size_t index = is_sample ? 1 + std::popcount(fields_before) : count - 1 - std::popcount(fields_after);
    if (index == 0 || index >= count) {
        return std::nullopt;
    }
    return load<std::uint64_t>(record.data() + index * 8);
}

} // namespace

PerfLayout::PerfLayout(const perf_event_attr& attr)
    : sample_type(attr.sample_type), read_format(attr.read_format), branch_type(attr.branch_sample_type),
      user_registers(std::popcount(attr.sample_regs_user)),
      fixed_words(
          std::popcount(sample_type & (trailer_fields | PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_PERIOD))),
      trailer_words(std::popcount(sample_type & trailer_fields)) {}

bool PerfLayout::fits(const perf_event_header& header, Bytes record) const {
    if (header.type != PERF_RECORD_SAMPLE) {
        return header.type != 0 && 1 + least_body_words(header.type) + trailer_words <= record.size() / 8 &&
               !has_overlong_build_id(header, record);
    }
    Words words(record, 1 + fixed_words);
    if ((sample_type & PERF_SAMPLE_READ) != 0) {
        skip_readings(words, read_format);
    }
    if ((sample_type & PERF_SAMPLE_CALLCHAIN) != 0) {
        words.skip(words.next());
    }
    if ((sample_type & PERF_SAMPLE_RAW) != 0) {
        // The size takes half a word, and counts the padding.
        const std::uint64_t size = words.next() & UINT32_MAX;
        if (size % 8 != 4) {
            return false;
        }
        words.skip(size / 8);
    }
    if ((sample_type & PERF_SAMPLE_BRANCH_STACK) != 0) {
        skip_branches(words, branch_type);
    }
    if ((sample_type & PERF_SAMPLE_REGS_USER) != 0 && words.next() != PERF_SAMPLE_REGS_ABI_NONE) {
        words.skip(user_registers);
    }
    if (const std::uint64_t size = (sample_type & PERF_SAMPLE_STACK_USER) != 0 ? words.next() : 0) {
        words.skip(size / 8);
        return size % 8 == 0 && words.next() <= size && words.fit();
    }
    return words.fit();
}

bool PerfLayout::can_be_told_from(const PerfLayout& other) const {
    constexpr std::uint64_t around_id = trailer_fields | PERF_SAMPLE_IP | PERF_SAMPLE_ADDR;
    return (sample_type & other.sample_type & PERF_SAMPLE_IDENTIFIER) != 0 ||
           (has_id() && (sample_type & around_id) == (other.sample_type & around_id));
}

std::optional<std::uint64_t> PerfLayout::id_of(bool is_sample, Bytes record) const {
    if ((sample_type & PERF_SAMPLE_IDENTIFIER) != 0) {
        return field_of(record, is_sample, 0, 0);
    }
    if (!has_id()) {
        return std::nullopt;
    }
    return field_of(record, is_sample,
                    sample_type & (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR),
                    sample_type & (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));
}

std::optional<std::uint64_t> PerfLayout::time_of(bool is_sample, Bytes record) const {
    if ((sample_type & PERF_SAMPLE_TIME) == 0) {
        return std::nullopt;
    }
    return field_of(record, is_sample, sample_type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID),
                    sample_type & (PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER));
}

} // namespace gharial::core
