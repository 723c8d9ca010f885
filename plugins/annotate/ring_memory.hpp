#pragma once

#include "plugins/annotate/handle.hpp"
#include "sdk/annotate/src/layout.h"

#include <array>
#include <memory>
#include <optional>
#include <string_view>

namespace gharial::annotate {

/// A program's memfd, of which nothing is trusted. Only its control block is mapped. Records are copied out by the
/// kernel before they are looked at, so the program can neither change one that was checked nor cause a fault.
class SharedMemory {
public:
    using Buffer = std::array<char, 64 << 10>;

    struct Ring {
        std::uint64_t offset = 0;
        std::uint32_t size = 0;
        std::uint32_t tail = 0;
    };

    /// Nothing if it is not a memfd that is sealed at a proper size, or if the hello is not of this version.
    static std::optional<SharedMemory> open(Handle file, const gharial_link_hello& hello);

    bool has_seat() const;
    std::uint32_t ring_count() const;
    std::uint32_t definition_bytes() const;
    /// The sum of the losses, which wraps.
    std::uint32_t lost() const;

    /// Each takes an index below ring_count. A ring that is described wrongly has a size of 0.
    Ring ring(std::uint32_t index) const;
    std::uint32_t head(std::uint32_t index) const;
    void set_tail(std::uint32_t index, std::uint32_t tail);

    /// As much of that as the buffer holds. Empty if the file ends first.
    std::string_view copy(std::uint64_t offset, std::size_t size, Buffer& buffer) const;

private:
    struct Unmap {
        void operator()(gharial_link_control* control) const;
    };

    Handle file_;
    std::unique_ptr<gharial_link_control, Unmap> control_;
    std::uint32_t seat_ = 0;
    std::uint32_t ticket_ = 0;
};

struct RingRecord {
    gharial_record header;
    std::string_view payload;
    std::string_view stored; ///< with the header and the padding

    bool is_from_sampler() const {
        return header.kind >= GHARIAL_RECORD_SAMPLER_FIRST && header.kind <= GHARIAL_RECORD_SAMPLER_LAST;
    }
};

/// Nothing if the bytes do not begin with a whole record.
std::optional<RingRecord> first_record(std::string_view bytes);

} // namespace gharial::annotate
