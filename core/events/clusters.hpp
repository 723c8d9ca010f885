#pragma once

// ${cluster} in a user's counter name stands for each of the machine's CPU clusters.

#include <string>
#include <string_view>
#include <vector>

namespace gharial::core {

struct XmlElement;

/// One name for each cluster; just `name` if it has no ${cluster}, or no cluster is known.
std::vector<std::string> for_each_cluster(const std::string& name, const std::vector<std::string>& clusters);

/// Gives each cluster its own copy of such an event in an <events> document, with its formula to match.
/// With no cluster there is no copy.
void expand_cluster_events(XmlElement& events, const std::vector<std::string>& clusters);

} // namespace gharial::core
