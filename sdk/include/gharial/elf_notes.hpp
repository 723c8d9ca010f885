#pragma once

#include <cstdint>
#include <string_view>

namespace gharial {

/// The GNU build id in the bytes of a note segment, or of /sys/kernel/notes. Empty if there is none. `alignment` is
/// the segment's: 4 or 8.
std::string_view build_id_in_notes(std::string_view notes, std::uint64_t alignment = 4);

} // namespace gharial
