#include "tools/barman/itm_packets.hpp"

#include "tools/barman/target_bytes.hpp"

#include <array>

namespace gharial::tools::barman {
namespace {

/// Timestamps and extensions go on while a byte has its top bit.
void skip_continuation(TargetBytes& in, std::uint8_t first) {
    constexpr int longest = 6;
    std::uint8_t last = first;
    for (int count = 0; count < longest && last >= 0x80; ++count) {
        last = in.u8();
    }
}

} // namespace

ItmTrace decode_itm(std::string_view bytes) {
    constexpr Encoding little_endian{4, false};
    constexpr std::uint8_t overflow = 0x70;
    constexpr std::uint8_t end_of_sync = 0x80;
    constexpr std::uint8_t pc_sample = 0x17;
    constexpr std::uint8_t from_hardware = 4;
    ItmTrace trace;
    std::array<std::string*, 32> open_frames{};
    TargetBytes in(bytes, little_endian);
    while (in.left() != 0) {
        const std::uint8_t first = in.u8();
        if ((first & 3U) == 0) {
            trace.overflows += first == overflow ? 1 : 0;
            skip_continuation(in, first == end_of_sync ? 0 : first);
            continue;
        }
        const std::string_view payload = in.take(1U << ((first & 3U) - 1));
        if (first == pc_sample && !payload.empty()) {
            trace.items.push_back({.pc = TargetBytes(payload, little_endian).u32()});
        } else if ((first & from_hardware) == 0) {
            std::string*& frame = open_frames[first >> 3U];
            if (payload == "\xff\xff") {
                frame = &trace.items.emplace_back().frame;
            } else if (frame != nullptr) {
                *frame += payload;
            }
        }
    }
    return trace;
}

} // namespace gharial::tools::barman
