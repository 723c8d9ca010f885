#include <gharial/perf/aux_ring.hpp>

#include <sys/mman.h>

#include <algorithm>

namespace gharial::perf {

AuxRing::AuxRing(const Ring& ring, const Event& source, std::size_t size)
    : host_(ring.host_), seam_(ring.seam_), control_(ring.control_), size_(size) {
    // The kernel takes the layout from the control page.
    control_->aux_offset = page_size() + ring.size();
    control_->aux_size = size;
    error_ = -host_->system(&gharial_host_system::map, source.fd(), control_->aux_offset, size, PROT_READ | PROT_WRITE,
                            &data_);
}

AuxRing::~AuxRing() {
    if (error_ == 0) {
        seam_->unmap(host_->table(), data_, size_);
    }
}

bool AuxRing::forward(std::uint32_t cpu) {
    // A 32-bit kernel's positions wrap at 4 GiB.
    const std::uint64_t head =
        tail_ + static_cast<std::uint32_t>(__atomic_load_n(&control_->aux_head, __ATOMIC_ACQUIRE) - tail_);
    while (tail_ != head) {
        const std::size_t offset = tail_ & (size_ - 1);
        const auto size =
            static_cast<std::uint32_t>(std::min<std::uint64_t>({head - tail_, size_ - offset, GHARIAL_RAW_MAX_UNIT}));
        void* unit = host_->raw(&gharial_host_raw::reserve, GHARIAL_RAW_AUX, cpu, tail_, size, GHARIAL_RAW_WAIT);
        if (unit == nullptr) {
            return false;
        }
        std::memcpy(unit, static_cast<const std::byte*>(data_) + offset, size);
        host_->raw(&gharial_host_raw::commit, size);
        tail_ += size;
        __atomic_store_n(&control_->aux_tail, tail_, __ATOMIC_RELEASE);
    }
    return true;
}

} // namespace gharial::perf
