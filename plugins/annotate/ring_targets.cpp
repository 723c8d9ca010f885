#include "plugins/annotate/ring_targets.hpp"

#include <gharial/files.hpp>
#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::annotate {
namespace {

std::string between_slashes(std::string_view path) {
    std::string result = "/";
    while (!path.empty()) {
        if (const std::string_view name = take_until(path, '/'); !name.empty() && name != ".") {
            (result += name) += '/';
        }
    }
    return result;
}

std::string cgroup_from_top(std::string_view given) {
    std::string path = between_slashes(given);
    for (const std::string_view mount : {"/sys/fs/cgroup/", "/unified/", "/perf_event/"}) {
        path.erase(0, path.starts_with(mount) ? mount.size() - 1 : 0);
    }
    return path;
}

} // namespace

RingTargets::RingTargets(const Context& context) : host_(context.host) {
    if (const std::string_view cgroup = host_.option("cgroup"); !cgroup.empty()) {
        cgroup_ = cgroup_from_top(cgroup);
    } else if (!context.request.system_wide()) {
        pids_.insert(context.request.pids().begin(), context.request.pids().end());
    }
}

bool RingTargets::include(std::int32_t pid, const gharial_link_hello& hello) const {
    if (cgroup_) {
        return pid != 0 && is_in_cgroup(pid);
    }
    if (pids_.empty() || pid == 0) {
        return pids_.empty();
    }
    const std::optional<bool> found = is_descendant(pid);
    if (hello.pid != pid) {
        return found.value_or(true); // its own numbers are another namespace's
    }
    return found.value_or(false) || std::any_of(std::begin(hello.ancestors), std::end(hello.ancestors),
                                                [this](std::int32_t ancestor) { return pids_.contains(ancestor); });
}

std::optional<bool> RingTargets::is_descendant(std::int32_t pid) const {
    constexpr int most_generations = 256;
    for (int left = most_generations; left > 0 && pid > 0 && !pids_.contains(pid); --left) {
        const auto stat = read_text(host_, "/proc/" + std::to_string(pid) + "/stat");
        if (!stat || stat->empty()) {
            return std::nullopt;
        }
        std::string_view fields = std::string_view(*stat).substr(stat->rfind(')') + 1);
        take_word(fields); // the state
        pid = static_cast<std::int32_t>(to_integer(take_word(fields)).value_or(0));
    }
    return pids_.contains(pid);
}

bool RingTargets::is_in_cgroup(std::int32_t pid) const {
    const auto groups = read_text(host_, "/proc/" + std::to_string(pid) + "/cgroup");
    if (!groups) {
        return true;
    }
    for (std::string_view rest = *groups; !rest.empty();) {
        std::string_view line = take_line(rest);
        take_until(line, ':');
        const std::string_view controllers = take_until(line, ':');
        if ((controllers.empty() || controllers.find("perf_event") != std::string_view::npos) &&
            between_slashes(line).starts_with(*cgroup_)) {
            return true;
        }
    }
    return false;
}

} // namespace gharial::annotate
