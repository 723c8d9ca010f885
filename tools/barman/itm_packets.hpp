#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

namespace gharial::tools::barman {

/// What an ITM sent, in the order in which each thing began.
struct ItmTrace {
    struct Item {
        std::string frame;
        std::optional<std::uint32_t> pc; ///< then it is one of the DWT's samples, and not a frame
    };

    std::deque<Item> items;
    std::uint64_t overflows = 0;
};

/// From packets as they leave the SWO pin. Ports that carry no frames, such as one for printf, are passed over.
ItmTrace decode_itm(std::string_view bytes);

} // namespace gharial::tools::barman
