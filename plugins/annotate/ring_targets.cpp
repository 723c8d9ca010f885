#include "plugins/annotate/ring_targets.hpp"

#include <gharial/files.hpp>
#include <gharial/parse.hpp>
#include <gharial/processes.hpp>

#include <unistd.h>

#include <algorithm>
#include <utility>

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
    } else {
        pids_.insert(context.request.pids().begin(), context.request.pids().end());
        takes_all_ = context.request.system_wide() || pids_.empty();
        note_users_of_targets();
    }
}

RingTargets::Verdict RingTargets::judge(const ucred& peer, const gharial_link_hello& hello) {
    const std::optional<bool> found = peer.pid == 0 || (!cgroup_ && pids_.empty()) ? std::optional(false)
                                      : cgroup_                                    ? is_in_cgroup(peer.pid)
                                                                                   : is_descendant(peer.pid);
    if (found.value_or(false)) {
        users_.insert(peer.uid);
        return Verdict::trusted;
    }
    const bool is_privileged = peer.uid == 0 || peer.uid == ::geteuid();
    if (takes_all_) {
        return is_privileged ? Verdict::trusted : Verdict::admitted;
    }
    // The numbers in a hello may be another namespace's.
    const bool may_belong =
        cgroup_ || hello.pid != peer.pid
            ? !found.has_value()
            : peer.pid != 0 && std::any_of(std::begin(hello.ancestors), std::end(hello.ancestors),
                                           [this](std::int32_t ancestor) { return pids_.contains(ancestor); });
    if (!may_belong || is_privileged) {
        return may_belong ? Verdict::trusted : Verdict::refused;
    }
    note_users_of_targets(); // a target may have changed its user
    if (users_.contains(peer.uid)) {
        return Verdict::admitted;
    }
    if (!std::exchange(has_warned_, true)) {
        host_.warn("process " + std::to_string(peer.pid) + " of user " + std::to_string(peer.uid) +
                   " was turned away, since nothing shows that it is a target; -a takes every program's annotations");
    }
    return Verdict::refused;
}

void RingTargets::note_users_of_targets() {
    for (const std::int32_t pid : pids_) {
        const std::string status = read_text(host_, "/proc/" + std::to_string(pid) + "/status").value_or("");
        if (const std::size_t place = status.find("\nUid:"); place != std::string::npos) {
            std::string_view fields = std::string_view(status).substr(place + 1);
            take_until(fields, '\t'); // the label
            take_until(fields, '\t'); // the real user; a socket gives the effective one
            users_.insert(static_cast<uid_t>(to_integer(take_until(fields, '\t')).value_or(0)));
        }
    }
}

std::optional<bool> RingTargets::is_descendant(std::int32_t pid) const {
    constexpr int most_generations = 256;
    for (int left = most_generations; left > 0 && pid > 0 && !pids_.contains(pid); --left) {
        const std::optional<int> parent = parent_of(host_, pid);
        if (!parent) {
            return std::nullopt;
        }
        pid = *parent;
    }
    return pids_.contains(pid);
}

std::optional<bool> RingTargets::is_in_cgroup(std::int32_t pid) const {
    const auto groups = read_text(host_, "/proc/" + std::to_string(pid) + "/cgroup");
    if (!groups) {
        return std::nullopt;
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
