#include "core/events/clusters.hpp"

#include "core/base/text.hpp"
#include "core/input/xml.hpp"

namespace gharial::core {
namespace {

constexpr std::string_view cluster_mark = "${cluster}";

bool has_cluster_mark(std::string_view text) {
    return lower_case(text).find(cluster_mark) != std::string::npos;
}

std::string with_cluster(std::string_view text, const std::string& cluster) {
    const std::string lower = lower_case(text);
    std::string result;
    std::size_t from = 0;
    for (std::size_t mark = 0; (mark = lower.find(cluster_mark, from)) != std::string::npos;) {
        result.append(text.substr(from, mark - from)).append(cluster);
        from = mark + cluster_mark.size();
    }
    return result.append(text.substr(from));
}

} // namespace

std::vector<std::string> for_each_cluster(const std::string& name, const std::vector<std::string>& clusters) {
    if (clusters.empty() || !has_cluster_mark(name)) {
        return {name};
    }
    std::vector<std::string> names;
    names.reserve(clusters.size());
    for (const std::string& cluster : clusters) {
        names.push_back(with_cluster(name, cluster));
    }
    return names;
}

void expand_cluster_events(XmlElement& events, const std::vector<std::string>& clusters) {
    for (XmlElement& category : events.children) {
        for (XmlElement& event : std::exchange(category.children, {})) {
            if (!has_cluster_mark(event.value("counter"))) {
                category.children.push_back(std::move(event));
                continue;
            }
            for (const std::string& cluster : clusters) {
                for (auto& [name, value] : category.children.emplace_back(event).attributes) {
                    value = with_cluster(value, cluster);
                }
            }
        }
    }
}

} // namespace gharial::core
