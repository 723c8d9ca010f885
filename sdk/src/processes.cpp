#include <gharial/files.hpp>
#include <gharial/parse.hpp>
#include <gharial/processes.hpp>

#include <climits>
#include <map>

namespace gharial {
namespace {

std::optional<int> to_pid(std::string_view text) {
    const auto number = to_unsigned(text);
    return number && *number <= INT_MAX ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

} // namespace

std::optional<int> parent_in_stat(std::string_view stat) {
    // "PID (NAME) STATE PARENT ...", where NAME may hold anything, brackets included.
    const std::size_t name_end = stat.rfind(')');
    if (name_end == std::string_view::npos) {
        return std::nullopt;
    }
    stat.remove_prefix(name_end + 1);
    take_word(stat);
    return to_pid(take_word(stat));
}

std::optional<int> parent_of(const Host& host, int pid) {
    return parent_in_stat(read_text(host, "/proc/" + std::to_string(pid) + "/stat").value_or(""));
}

std::set<int> with_descendants(const Host& host, std::set<int> pids) {
    std::multimap<int, int> children;
    for (const std::string& name : list_directory(host, "/proc")) {
        const auto pid = to_pid(name);
        if (const auto parent = pid ? parent_of(host, *pid) : std::nullopt) {
            children.emplace(*parent, *pid);
        }
    }
    std::vector<int> unvisited(pids.begin(), pids.end());
    while (!unvisited.empty()) {
        const auto [first, last] = children.equal_range(unvisited.back());
        unvisited.pop_back();
        for (auto child = first; child != last; ++child) {
            if (pids.insert(child->second).second) {
                unvisited.push_back(child->second);
            }
        }
    }
    return pids;
}

bool is_in_first_pid_namespace(const Host& host) {
    const auto link = read_link(host, "/proc/self/ns/pid");
    return !link || *link == "pid:[4026531836]"; // the kernel's fixed number for it
}

} // namespace gharial
