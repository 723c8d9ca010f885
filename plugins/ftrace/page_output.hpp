#pragma once

#include "plugins/ftrace/overruns.hpp"
#include "plugins/ftrace/page.hpp"
#include "plugins/ftrace/trace_clock.hpp"

namespace gharial::ftrace {

/// Sends one buffer's pages to the capture, as a stream for each CPU. It looks inside a page only if there is a sieve,
/// or the clock is not the capture's.
class PageOutput {
public:
    PageOutput(const Folder& buffer, PageLayout layout, int cpus, std::uint32_t first_stream, EventTest sieve);

    const PageLayout& layout() const { return layout_; }
    int cpus() const { return cpus_; }
    void open_streams() const;

    /// Returns the time now on the buffer's clock. A reader that stops there does not chase the writer.
    std::uint64_t begin_round();
    /// Where to put the next page of this CPU, before `take`.
    std::span<char> room(int cpu);
    void take();
    /// Takes up to a unit of pages from this CPU's pipe. Returns the time of the last, or nothing if there were none.
    std::optional<std::uint64_t> take_from(const File& pipe, int cpu);
    void flush();
    /// Counts the losses that no page has told of.
    void finish();

private:
    bool rewrites_pages() const { return sieve_ || !clock_.is_the_captures(); }
    void add_missed(std::uint64_t time, std::uint64_t count);
    void count_bad_page() const;

    const Host& host_;
    PageLayout layout_;
    int cpus_;
    std::uint32_t first_stream_;
    EventTest sieve_;
    TraceClock clock_;
    Overruns overruns_;
    std::int64_t shift_ = 0;
    std::vector<char> batch_;
    std::vector<char> spare_;
    std::vector<char> unchecked_; ///< pages that `take_from` could not pass on as they were
    std::size_t used_ = 0;
    int cpu_ = 0;
};

} // namespace gharial::ftrace
