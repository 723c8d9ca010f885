#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace gharial::tools {

/// "this capture has a, b and c", or if there are many, "the nearest of its 90 are a, b and c". `choices` has what to
/// show for each name.
std::string near_choices(const std::string& wanted, const std::map<std::string, std::string>& choices);

/// "0-3,8".
std::string cpu_list_text(const std::set<std::int32_t>& cpus);

} // namespace gharial::tools
