#pragma once

#include <string_view>

namespace gharial::core {

/// The program that runs an isolated provider. A static agent is that program when started under this name.
constexpr std::string_view child_program = "gharial-isolate";

/// The descriptors at which it finds its ServerEnds.
constexpr int child_channel_fd = 3;
constexpr int child_ring_fd = 4;
constexpr int child_wake_fd = 5;

/// The whole of that program.
int run_child();

} // namespace gharial::core
