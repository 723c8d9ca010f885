#include "tools/capture/source_names.hpp"

#include "core/base/format.hpp"

#include <algorithm>
#include <set>

namespace gharial::tools {
namespace {

template <typename Map>
std::string_view name_in(const Map& names, const typename Map::key_type& key) {
    const auto found = names.find(key);
    return found == names.end() ? std::string_view() : found->second;
}

} // namespace

std::string_view SourceNames::provider(std::int32_t number) const {
    return name_in(providers_, number);
}

std::int32_t SourceNames::provider_named(std::string_view name) const {
    const auto found =
        std::find_if(providers_.begin(), providers_.end(), [&](const auto& entry) { return entry.second == name; });
    return found == providers_.end() ? apc::no_provider : found->first;
}

std::string SourceNames::queue(std::int32_t provider, std::int32_t number) const {
    const auto found = queues_.find({provider, number});
    return found != queues_.end() ? found->second : std::to_string(number);
}

std::string_view SourceNames::instance(std::int32_t provider, std::int32_t number) const {
    return name_in(instances_, {provider, 0, number});
}

std::map<std::int32_t, std::string> SourceNames::instances_of(std::int32_t provider, std::int32_t key) const {
    using Limits = std::numeric_limits<std::int32_t>;
    std::map<std::int32_t, std::string> names;
    for (const std::int32_t scope : {key, 0}) {
        const auto end = instances_.upper_bound({provider, scope, Limits::max()});
        for (auto entry = instances_.lower_bound({provider, scope, Limits::min()}); entry != end; ++entry) {
            if (!entry->second.empty()) {
                names.emplace(std::get<2>(entry->first), entry->second);
            }
        }
    }
    std::set<std::string> taken;
    for (auto& [number, name] : names) {
        while (!taken.insert(name).second) {
            name += core::formatted(" #{}", number);
        }
    }
    return names;
}

std::string_view SourceNames::core_name(std::int32_t cpu) const {
    return name_in(cores_, cpu);
}

} // namespace gharial::tools
