#include "plugins/cpu_pmu/cgroup.hpp"

#include "plugins/cpu_pmu/kernel.hpp"

#include <gharial/parse.hpp>

namespace gharial::cpu {
namespace {

std::vector<std::string> possible_folders(const std::string& path) {
    const std::string top = "/sys/fs/cgroup";
    if (path == top || path.starts_with(top + "/")) {
        return {path};
    }
    const std::string relative = path.starts_with('/') ? path : "/" + path;
    return {top + relative, top + "/perf_event" + relative, top + "/unified" + relative};
}

} // namespace

Cgroup::Cgroup(const Host& host, const std::string& path, int cpu) : host_(&host) {
    // A client of the server may choose the path.
    if (("/" + path + "/").find("/../") != std::string::npos) {
        throw std::runtime_error("cannot record the cgroup " + path + ": its path may not have `..` in it");
    }
    std::string reason = "there is no such group under /sys/fs/cgroup";
    for (const std::string& folder : possible_folders(path)) {
        File directory(host, folder, O_RDONLY | O_DIRECTORY);
        if (!directory) {
            if (directory.error() != ENOENT) {
                reason = "cannot open " + folder + ": " + error_text(directory.error());
            }
            continue;
        }
        const int error =
            perf::Event(host, plainest_attr(), directory.fd(), cpu, nullptr, PERF_FLAG_PID_CGROUP).error();
        if (error == 0) {
            folder_ = folder;
            directory_ = std::move(directory);
            return;
        }
        reason = error == EINVAL ? "this kernel lacks CONFIG_CGROUP_PERF"
                 : error == EBADF || error == ENOENT
                     ? folder + " is not a group of the hierarchy that has the perf_event controller"
                     : "the kernel refuses it: " + error_text(error);
    }
    throw std::runtime_error("cannot record the cgroup " + path + ": " + reason);
}

std::vector<int> Cgroup::processes() const {
    std::vector<int> pids;
    for (std::vector<std::string> folders{folder_}; !folders.empty();) {
        const std::string folder = std::move(folders.back()) + "/";
        folders.pop_back();
        const auto members = read_text(*host_, folder + "cgroup.procs");
        if (!members) {
            continue;
        }
        for (std::string_view rest = *members; !rest.empty();) {
            // 0 stands for a process outside our pid namespace.
            if (const std::int64_t pid = to_integer(take_line(rest)).value_or(0); pid > 0) {
                pids.push_back(static_cast<int>(pid));
            }
        }
        for (const std::string& name : list_directory(*host_, folder)) {
            folders.push_back(folder + name);
        }
    }
    return pids;
}

} // namespace gharial::cpu
