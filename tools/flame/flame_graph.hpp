#pragma once

// One capture's stacks as text and as a picture. In both, each stack starts with its thread's name.

#include "tools/flame/stack_profile.hpp"

namespace gharial::tools {

/// Lines of "thread;outer;inner weight", in order.
std::string folded_stacks(const StackProfile& profile);

std::string flame_graph(const StackProfile& profile, const std::string& capture_name);

} // namespace gharial::tools
