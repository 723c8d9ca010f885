#include <gharial/perf/ring.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace gharial::perf {

std::size_t page_size() {
    return static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
}

Ring::Ring(const Host& host, const Event& owner, std::size_t size)
    : host_(&host),
      seam_(static_cast<const gharial_host_system*>(host.table()->get_extension(host.table(), GHARIAL_EXT_SYSTEM))),
      size_(size) {
    void* address = nullptr;
    // Only a writable mapping makes the kernel count what does not fit, instead of overwriting.
    error_ =
        -host.system(&gharial_host_system::map, owner.fd(), 0, page_size() + size, PROT_READ | PROT_WRITE, &address);
    if (error_ == 0) {
        control_ = static_cast<perf_event_mmap_page*>(address);
        data_ = static_cast<const std::byte*>(address) + page_size();
        tail_ = control_->data_tail;
    }
}

Ring::Ring(Ring&& other) noexcept
    : host_(other.host_), seam_(other.seam_), control_(std::exchange(other.control_, nullptr)), data_(other.data_),
      size_(other.size_), tail_(other.tail_), peak_(other.peak_), error_(other.error_) {}

Ring::~Ring() {
    if (control_ != nullptr) {
        seam_->unmap(host_->table(), control_, page_size() + size_);
    }
}

std::uint64_t Ring::head() const {
    // A 32-bit kernel's positions wrap at 4 GiB. Its distance from the tail is right in any kernel.
    return tail_ + static_cast<std::uint32_t>(__atomic_load_n(&control_->data_head, __ATOMIC_ACQUIRE) - tail_);
}

void Ring::release(std::uint64_t position) {
    __atomic_store_n(&control_->data_tail, position, __ATOMIC_RELEASE);
    peak_ = std::max(peak_, unread());
    tail_ = position;
}

std::uint64_t Ring::unit_end(std::uint64_t end) {
    std::uint64_t position = tail_;
    while (position != end) {
        const std::size_t size = record_at(position).size();
        if (size == 0 || size % 8 != 0 || size > end - position || end - tail_ > size_) {
            release(end);
            throw std::runtime_error("a perf ring held a malformed record, so its contents were dropped");
        }
        if (position + size - tail_ > GHARIAL_RAW_MAX_UNIT) {
            break;
        }
        position += size;
    }
    return position;
}

std::span<std::byte> Ring::copy_out(std::uint32_t cpu, std::size_t size) const {
    auto* unit = static_cast<std::byte*>(
        host_->raw(&gharial_host_raw::reserve, GHARIAL_RAW_PERF, cpu, 0, size, GHARIAL_RAW_WAIT));
    if (unit == nullptr) {
        return {};
    }
    const std::size_t offset = tail_ & (size_ - 1);
    const std::size_t before_wrap = std::min(size, size_ - offset);
    std::memcpy(unit, data_ + offset, before_wrap);
    std::memcpy(unit + before_wrap, data_, size - before_wrap);
    return {unit, size};
}

} // namespace gharial::perf
