#include "plugins/annotate/ring_memory.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace gharial::annotate {
namespace {

constexpr std::uint64_t first_ring_offset = GHARIAL_LINK_CONTROL_BYTES + GHARIAL_LINK_DEFINITION_BYTES;
static_assert(sizeof(gharial_link_control) <= GHARIAL_LINK_CONTROL_BYTES);

std::uint32_t shared_word(const std::uint32_t& word) {
    return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
}

// A file that shrank would raise SIGBUS, and so would huge pages that ran out.
bool is_safe_to_map(const Handle& file) {
    const int seals = ::fcntl(file.fd(), F_GET_SEALS);
    struct statfs system {};
    struct stat status {};
    return seals >= 0 && (seals & F_SEAL_SHRINK) != 0 && ::fstatfs(file.fd(), &system) == 0 &&
           system.f_type == TMPFS_MAGIC && ::fstat(file.fd(), &status) == 0 &&
           static_cast<std::uint64_t>(status.st_size) >= first_ring_offset;
}

} // namespace

void SharedMemory::Unmap::operator()(gharial_link_control* control) const {
    ::munmap(control, sizeof *control);
}

std::optional<SharedMemory> SharedMemory::open(Handle file, const gharial_link_hello& hello) {
    if (hello.magic != GHARIAL_LINK_MAGIC || hello.version != GHARIAL_LINK_VERSION ||
        hello.seat >= GHARIAL_LINK_SEATS || !is_safe_to_map(file)) {
        return std::nullopt;
    }
    void* address = ::mmap(nullptr, sizeof(gharial_link_control), PROT_READ | PROT_WRITE, MAP_SHARED, file.fd(), 0);
    if (address == MAP_FAILED) {
        return std::nullopt;
    }
    SharedMemory memory;
    memory.file_ = std::move(file);
    memory.control_.reset(static_cast<gharial_link_control*>(address));
    memory.seat_ = hello.seat;
    memory.ticket_ = hello.ticket;
    return memory;
}

bool SharedMemory::has_seat() const {
    return shared_word(control_->tickets[seat_]) == ticket_;
}

std::uint32_t SharedMemory::ring_count() const {
    return std::min<std::uint32_t>(shared_word(control_->ring_count), GHARIAL_LINK_RINGS);
}

std::uint32_t SharedMemory::definition_bytes() const {
    return std::min<std::uint32_t>(shared_word(control_->definition_bytes), GHARIAL_LINK_DEFINITION_BYTES);
}

std::uint32_t SharedMemory::lost() const {
    std::uint32_t sum = shared_word(control_->lost);
    for (std::uint32_t left = ring_count(); left > 0; --left) {
        sum += shared_word(control_->rings[left - 1].lost);
    }
    return sum;
}

SharedMemory::Ring SharedMemory::ring(std::uint32_t index) const {
    const gharial_link_ring& shared = control_->rings[index];
    const Ring ring{*static_cast<const volatile std::uint64_t*>(&shared.offset), shared_word(shared.size),
                    shared_word(shared.tails[seat_])};
    const bool is_sound = std::has_single_bit(ring.size) && ring.size >= GHARIAL_LINK_LEAST_RING &&
                          ring.size <= GHARIAL_LINK_MOST_RING && ring.offset >= first_ring_offset &&
                          ring.offset <= std::uint64_t{INT64_MAX} - ring.size && ring.tail % 8 == 0;
    return is_sound ? ring : Ring{};
}

std::uint32_t SharedMemory::head(std::uint32_t index) const {
    return shared_word(control_->rings[index].head);
}

void SharedMemory::set_tail(std::uint32_t index, std::uint32_t tail) {
    __atomic_store_n(&control_->rings[index].tails[seat_], tail, __ATOMIC_RELEASE);
}

std::string_view SharedMemory::copy(std::uint64_t offset, std::size_t size, Buffer& buffer) const {
    size = std::min(size, buffer.size());
    const ssize_t copied = ::pread(file_.fd(), buffer.data(), size, static_cast<off_t>(offset));
    return {buffer.data(), copied == static_cast<ssize_t>(size) ? size : 0};
}

std::optional<RingRecord> first_record(std::string_view bytes) {
    gharial_record header{};
    if (bytes.size() < sizeof header) {
        return std::nullopt;
    }
    std::memcpy(&header, bytes.data(), sizeof header);
    const std::size_t stored = (header.size + 7U) & ~7U;
    if (header.size < sizeof header || header.size > GHARIAL_LINK_MOST_RECORD || stored > bytes.size()) {
        return std::nullopt;
    }
    return RingRecord{header, bytes.substr(sizeof header, header.size - sizeof header), bytes.substr(0, stored)};
}

} // namespace gharial::annotate
