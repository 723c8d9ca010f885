#include "core/capture/descendants.hpp"

#include "core/base/files.hpp"

#include <gharial/parse.hpp>
#include <gharial/processes.hpp>

#include <unistd.h>

#include <map>

namespace gharial::core {

std::vector<int> descendants_of(int pid) {
    // The numbers in another pid namespace's /proc are not ours.
    if (real_path("/proc/self") != "/proc/" + std::to_string(::getpid())) {
        return {};
    }
    std::multimap<int, int> by_parent;
    for (const std::string& name : names_in("/proc").value_or(std::vector<std::string>())) {
        const auto child = to_integer(name);
        const std::string status = child ? read_kernel_file("/proc/" + name + "/stat").value_or("") : "";
        if (const auto parent = parent_in_stat(status)) {
            by_parent.emplace(*parent, *child);
        }
    }
    std::vector<int> found{pid};
    for (std::size_t next = 0; next < found.size(); ++next) {
        while (const auto child = by_parent.extract(found[next])) {
            found.push_back(child.mapped());
        }
    }
    return {found.begin() + 1, found.end()};
}

} // namespace gharial::core
