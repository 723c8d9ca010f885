#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace gharial::tools::plugin {

struct Repetition {
    std::uint64_t times = 0;
    std::vector<std::string> leaks; ///< what this process gained each time: "1 descriptor"
};

/// Repeats `step` 1000 times, or as often as about a second allows, unless it answers false. Only steady growth is a
/// leak: caches and pools fill, and then stop.
Repetition repeat_and_find_leaks(const std::function<bool()>& step);

} // namespace gharial::tools::plugin
