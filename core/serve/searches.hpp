#pragma once

#include "core/base/unique_fd.hpp"

#include <cstdint>

namespace gharial::core {

/// Streamline looks for targets with a UDP broadcast to this port.
constexpr std::uint16_t search_port = 30003;

/// Takes one datagram, and answers it if it is such a search. Never waits.
void answer_search(const UniqueFd& socket, std::uint16_t tcp_port);

} // namespace gharial::core
