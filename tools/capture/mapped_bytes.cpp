#include "tools/capture/mapped_bytes.hpp"

#include <sys/mman.h>

#include <utility>

namespace gharial::tools {

MappedBytes::MappedBytes(int descriptor, std::uint64_t offset, std::uint64_t size) {
    if (size == 0 || !std::in_range<std::size_t>(size)) {
        return;
    }
    // libelf writes to a section's header when it uncompresses the section.
    void* bytes = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor,
                         static_cast<off_t>(offset));
    if (bytes != MAP_FAILED) {
        bytes_ = {static_cast<char*>(bytes), Unmap{static_cast<std::size_t>(size)}};
    }
}

void MappedBytes::Unmap::operator()(char* bytes) const {
    ::munmap(bytes, size);
}

} // namespace gharial::tools
