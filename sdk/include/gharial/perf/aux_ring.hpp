#pragma once

#include <gharial/perf/ring.hpp>

namespace gharial::perf {

/// The reading end of the buffer that a tracing PMU, such as Arm's SPE, writes to beside a ring.
class AuxRing {
public:
    /// `source` is such a PMU's event, whose records go to `ring`, which must outlive this. `size` is a power of two,
    /// and at least a page. Use nothing but `error` unless that is 0.
    AuxRing(const Ring& ring, const Event& source, std::size_t size);
    AuxRing(const AuxRing&) = delete;
    AuxRing& operator=(const AuxRing&) = delete;
    ~AuxRing();

    /// Why it is not mapped, as an errno value; 0 if it is.
    int error() const { return error_; }

    /// Moves the bytes that are there now into the capture. Returns false if that can take no more.
    bool forward(std::uint32_t cpu);

private:
    const Host* host_;
    const gharial_host_system* seam_;
    perf_event_mmap_page* control_;
    void* data_ = nullptr;
    std::size_t size_;
    std::uint64_t tail_ = 0;
    int error_;
};

} // namespace gharial::perf
