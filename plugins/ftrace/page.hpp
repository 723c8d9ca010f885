#pragma once

// The pages of the kernel's ring buffer: a time, the length of the data, and then events with the time between them.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

namespace gharial::ftrace {

using Bytes = std::span<const char>;
using EventTest = std::function<bool(Bytes)>;

class PageLayout {
public:
    /// From `events/header_page`. Nothing if it makes no sense.
    static std::optional<PageLayout> from(std::string_view header_page);
    bool operator==(const PageLayout&) const = default;

    std::size_t size() const { return size_; }
    bool is_64_bit() const { return long_size_ == 8; }

    static std::uint64_t time_of(Bytes page);
    /// False for one that is all zeros, or claims more data than fits.
    bool is_sound(Bytes page) const;
    bool is_empty(Bytes page) const;
    /// Nothing if no events were overwritten before this page; 0 if the kernel had no room to say how many.
    std::optional<std::uint64_t> missed_before(Bytes page) const;
    std::uint64_t count_events(Bytes page) const;

    void clear_missed(std::span<char> page) const;
    /// A page with no events, which says that `count` were lost.
    void write_missed(std::span<char> page, std::uint64_t time, std::uint64_t count) const;
    /// Copies the events that `keeps` passes, or all if it is null, with `shift` added to their times. False if the
    /// page breaks off; what came before that is kept.
    bool rewrite(Bytes page, std::span<char> into, std::int64_t shift, const EventTest& keeps) const;

private:
    std::uint32_t commit_of(Bytes page) const;
    void write_header(std::span<char> page, std::uint64_t time, std::uint32_t commit) const;
    template <typename Visit>
    bool walk(Bytes page, Visit visit) const;

    std::size_t size_ = 0;
    std::size_t commit_at_ = 0;
    std::size_t long_size_ = 0;
    std::size_t data_at_ = 0;
};

} // namespace gharial::ftrace
