#include "plugins/ftrace/page_output.hpp"

#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <utility>

namespace gharial::ftrace {
namespace {

/// A read gives one page, so a vector of them saves most of the calls. It makes no call to the host, and so may fill a
/// reservation. Returns the bytes of whole pages, or minus errno.
std::int64_t read_pages(const File& pipe, std::span<char> into, std::size_t page_size) {
    std::array<iovec, 16> pages{};
    const std::size_t count = std::min(pages.size(), into.size() / page_size);
    for (std::size_t index = 0; index < count; ++index) {
        pages[index] = {into.data() + index * page_size, page_size};
    }
    const ssize_t size = ::readv(pipe.fd(), pages.data(), static_cast<int>(count));
    if (size < 0) {
        return errno == EAGAIN || errno == EINTR || errno == ENODEV ? 0 : -errno;
    }
    const std::size_t whole = (size + page_size - 1) / page_size * page_size;
    std::fill_n(into.begin() + size, whole - size, '\0');
    return static_cast<std::int64_t>(whole);
}

} // namespace

PageOutput::PageOutput(const Folder& buffer, PageLayout layout, int cpus, std::uint32_t first_stream, EventTest sieve)
    : host_(buffer.host()), layout_(layout), cpus_(cpus), first_stream_(first_stream), sieve_(std::move(sieve)),
      clock_(buffer), overruns_(buffer, cpus), batch_(GHARIAL_RAW_MAX_UNIT), spare_(layout.size()),
      unchecked_(GHARIAL_RAW_MAX_UNIT) {}

void PageOutput::open_streams() const {
    for (int cpu = 0; cpu < cpus_; ++cpu) {
        host_.raw(&gharial_host_raw::open_stream, first_stream_ + cpu, "FTRACE 2");
    }
}

std::uint64_t PageOutput::begin_round() {
    shift_ = clock_.shift();
    return host_.now() - shift_;
}

std::span<char> PageOutput::room(int cpu) {
    if (cpu != cpu_ || used_ + layout_.size() > batch_.size()) {
        flush();
        cpu_ = cpu;
    }
    return {batch_.data() + used_, layout_.size()};
}

void PageOutput::take() {
    const std::span<char> page = room(cpu_);
    if (!layout_.is_sound(page)) {
        return count_bad_page();
    }
    const auto missed = layout_.missed_before(page);
    const bool is_rewritten = rewrites_pages();
    if (missed || is_rewritten) {
        std::copy(page.begin(), page.end(), spare_.begin());
    }
    if (missed) {
        // A full page has no room for the count, so it always gets a page of its own.
        add_missed(PageLayout::time_of(spare_) + shift_, overruns_.take(cpu_, std::max<std::uint64_t>(*missed, 1)));
        layout_.clear_missed(spare_);
        std::copy(spare_.begin(), spare_.end(), room(cpu_).begin());
    }
    if (is_rewritten && !layout_.rewrite(spare_, room(cpu_), shift_, sieve_)) {
        count_bad_page();
    }
    used_ += layout_.is_empty(room(cpu_)) ? 0 : layout_.size();
}

std::optional<std::uint64_t> PageOutput::take_from(const File& pipe, int cpu) {
    const std::size_t page_size = layout_.size();
    void* unit = nullptr;
    if (!rewrites_pages()) {
        flush();
        unit = host_.raw(&gharial_host_raw::reserve, GHARIAL_RAW_STREAM, first_stream_ + cpu, 0, GHARIAL_RAW_MAX_UNIT,
                         GHARIAL_RAW_WAIT);
    }
    std::span<char> pages(unit != nullptr ? static_cast<char*>(unit) : unchecked_.data(), GHARIAL_RAW_MAX_UNIT);
    const std::int64_t size = read_pages(pipe, pages, page_size);
    pages = pages.first(std::max<std::int64_t>(size, 0));
    const auto last = pages.empty() ? std::nullopt : std::optional(PageLayout::time_of(pages.last(page_size)));
    if (unit != nullptr) {
        const auto is_ordinary = [this](Bytes page) {
            return layout_.is_sound(page) && !layout_.is_empty(page) && !layout_.missed_before(page);
        };
        std::size_t ordinary = 0;
        while (ordinary < pages.size() && is_ordinary(pages.subspan(ordinary, page_size))) {
            ordinary += page_size;
        }
        const Bytes rest = pages.subspan(ordinary);
        pages = {unchecked_.begin(), std::copy(rest.begin(), rest.end(), unchecked_.begin())};
        host_.raw(&gharial_host_raw::commit, static_cast<std::uint32_t>(ordinary));
    }
    if (size < 0) {
        throw std::runtime_error("cannot read trace_pipe_raw: " + error_text(static_cast<int>(-size)));
    }
    for (; !pages.empty(); pages = pages.subspan(page_size)) {
        std::copy_n(pages.begin(), page_size, room(cpu).begin());
        take();
    }
    return last;
}

void PageOutput::add_missed(std::uint64_t time, std::uint64_t count) {
    if (count != 0) {
        layout_.write_missed(room(cpu_), time, count);
        used_ += layout_.size();
    }
}

void PageOutput::count_bad_page() const {
    host_.gaps(&gharial_host_gaps::lost, 1);
    host_.warn("the kernel gave a damaged page on CPU " + std::to_string(cpu_) + "; each counts as one lost record");
}

void PageOutput::flush() {
    const auto size = static_cast<std::uint32_t>(std::exchange(used_, 0));
    if (size == 0) {
        return;
    }
    if (void* unit = host_.raw(&gharial_host_raw::reserve, GHARIAL_RAW_STREAM, first_stream_ + cpu_, 0, size,
                               GHARIAL_RAW_WAIT)) {
        std::copy_n(batch_.data(), size, static_cast<char*>(unit));
        return host_.raw(&gharial_host_raw::commit, size);
    }
    for (std::size_t start = 0; start < size; start += layout_.size()) {
        host_.gaps(&gharial_host_gaps::lost, layout_.count_events({batch_.data() + start, layout_.size()}));
    }
}

void PageOutput::finish() {
    for (int cpu = 0; cpu < cpus_; ++cpu) {
        room(cpu);
        add_missed(host_.now(), overruns_.take(cpu));
    }
    flush();
    overruns_.warn();
}

} // namespace gharial::ftrace
