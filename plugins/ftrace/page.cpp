#include "plugins/ftrace/page.hpp"

#include "plugins/ftrace/event.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace gharial::ftrace {
namespace {

static_assert(std::endian::native == std::endian::little, "an event's header is a bit field");

constexpr std::uint32_t missed_flag = 1U << 31;
constexpr std::uint32_t missed_count_flag = 1U << 30;
constexpr std::uint32_t length_mask = missed_count_flag - 1;

// An event's first word holds one of these, or its size in words, and the time since the event before.
constexpr std::uint32_t type_long = 0;
constexpr std::uint32_t type_padding = 29;
constexpr std::uint32_t type_time_extend = 30;
constexpr std::uint32_t type_time_stamp = 31;
constexpr unsigned type_bits = 5;
constexpr unsigned delta_bits = 27;
constexpr std::uint32_t type_mask = (1U << type_bits) - 1;
/// A time stamp has no room for these bits, which the tai clock uses.
constexpr std::uint64_t beyond_time_stamp = ~std::uint64_t{0} << (32 + delta_bits);

template <typename Number>
Number number_at(Bytes bytes, std::size_t place, std::size_t size = sizeof(Number)) {
    Number number = 0;
    std::memcpy(&number, bytes.data() + place, size);
    return number;
}

void put_number(std::span<char> bytes, std::size_t place, std::uint64_t number, std::size_t size) {
    std::memcpy(bytes.data() + place, &number, size);
}

} // namespace

std::optional<PageLayout> PageLayout::from(std::string_view header_page) {
    const auto commit = find_field(header_page, "commit");
    const auto data = find_field(header_page, "data");
    if (!commit || !data || (commit->size != 4 && commit->size != 8) || commit->offset < sizeof(std::uint64_t) ||
        data->offset < commit->offset + commit->size || data->size < 64) {
        return std::nullopt;
    }
    PageLayout layout;
    layout.size_ = data->offset + data->size;
    layout.commit_at_ = commit->offset;
    layout.long_size_ = commit->size;
    layout.data_at_ = data->offset;
    return layout;
}

std::uint64_t PageLayout::time_of(Bytes page) {
    return number_at<std::uint64_t>(page, 0);
}

std::uint32_t PageLayout::commit_of(Bytes page) const {
    return number_at<std::uint32_t>(page, commit_at_);
}

bool PageLayout::is_sound(Bytes page) const {
    return (commit_of(page) != 0 || time_of(page) != 0) && (commit_of(page) & length_mask) <= size_ - data_at_;
}

bool PageLayout::is_empty(Bytes page) const {
    return (commit_of(page) & length_mask) == 0;
}

std::optional<std::uint64_t> PageLayout::missed_before(Bytes page) const {
    const std::uint32_t commit = commit_of(page);
    if ((commit & missed_flag) == 0) {
        return std::nullopt;
    }
    const std::size_t end = data_at_ + (commit & length_mask);
    const bool has_count = (commit & missed_count_flag) != 0 && end + long_size_ <= size_;
    return has_count ? number_at<std::uint64_t>(page, end, long_size_) : 0;
}

void PageLayout::write_header(std::span<char> page, std::uint64_t time, std::uint32_t commit) const {
    put_number(page, 0, time, sizeof time);
    put_number(page, commit_at_, commit, long_size_);
}

void PageLayout::clear_missed(std::span<char> page) const {
    write_header(page, time_of(page), commit_of(page) & length_mask);
}

void PageLayout::write_missed(std::span<char> page, std::uint64_t time, std::uint64_t count) const {
    std::fill(page.begin(), page.end(), '\0');
    write_header(page, time, missed_flag | missed_count_flag);
    put_number(page, data_at_, count, long_size_);
}

/// Calls visit(time, the event with its header, its fields alone), which returns whether to go on.
template <typename Visit>
bool PageLayout::walk(Bytes page, Visit visit) const {
    std::uint64_t time = time_of(page);
    for (Bytes rest = page.subspan(data_at_, commit_of(page) & length_mask); rest.size() >= 4;) {
        const auto header = number_at<std::uint32_t>(rest, 0);
        const std::uint32_t type = header & type_mask;
        const std::uint64_t delta = header >> type_bits;
        if (type == type_padding && delta == 0) {
            break;
        }
        if (rest.size() < 8) {
            return false;
        }
        const std::uint64_t second = number_at<std::uint32_t>(rest, 4);
        std::uint64_t size = 8;
        if (type == type_time_stamp) {
            time = (time & beyond_time_stamp) | second << delta_bits | delta;
        } else if (type == type_time_extend) {
            time += second << delta_bits | delta;
        } else {
            time += delta;
            size = 4 + (type == type_long || type == type_padding ? second : 4 * type);
        }
        if (size < 8 || size > rest.size()) {
            return false;
        }
        const Bytes event = rest.first(size);
        if (type < type_padding && !visit(time, event, event.subspan(type == type_long ? 8 : 4))) {
            return false;
        }
        rest = rest.subspan(size);
    }
    return true;
}

std::uint64_t PageLayout::count_events(Bytes page) const {
    std::uint64_t count = 0;
    if (is_sound(page)) {
        walk(page, [&count](std::uint64_t /*time*/, Bytes /*event*/, Bytes /*fields*/) { return ++count != 0; });
    }
    return count;
}

bool PageLayout::rewrite(Bytes page, std::span<char> into, std::int64_t shift, const EventTest& keeps) const {
    std::fill(into.begin(), into.end(), '\0');
    std::size_t end = data_at_;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    const bool is_whole = walk(page, [&](std::uint64_t time, Bytes event, Bytes fields) {
        if (keeps && !keeps(fields)) {
            return true;
        }
        if (end == data_at_) {
            first = last = time;
        }
        std::uint64_t delta = time - std::min(time, last);
        last += delta;
        // What was left out before it has made room for this.
        const bool needs_extend = delta >> delta_bits != 0;
        if (end + event.size() + (needs_extend ? 8 : 0) > size_) {
            return false;
        }
        if (needs_extend) {
            put_number(into, end, std::exchange(delta, 0) << type_bits | type_time_extend, 8);
            end += 8;
        }
        std::copy(event.begin(), event.end(), into.begin() + static_cast<std::ptrdiff_t>(end));
        put_number(into, end, delta << type_bits | (number_at<std::uint32_t>(event, 0) & type_mask), 4);
        end += event.size();
        return true;
    });
    const auto shifted = static_cast<std::int64_t>(first + static_cast<std::uint64_t>(shift));
    write_header(into, std::max<std::int64_t>(shifted, 1), static_cast<std::uint32_t>(end - data_at_));
    return is_whole;
}

} // namespace gharial::ftrace
