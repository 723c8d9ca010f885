#include "plugins/ftrace/page_output.hpp"

#include <algorithm>
#include <utility>

namespace gharial::ftrace {

PageOutput::PageOutput(const Folder& buffer, PageLayout layout, int cpus, std::uint32_t first_stream, EventTest sieve)
    : host_(buffer.host()), layout_(layout), cpus_(cpus), first_stream_(first_stream), sieve_(std::move(sieve)),
      clock_(buffer), overruns_(buffer, cpus), batch_(GHARIAL_RAW_MAX_UNIT), spare_(layout.size()) {}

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
    const bool is_rewritten = sieve_ || !clock_.is_the_captures();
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
