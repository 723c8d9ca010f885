#pragma once

#include <gharial/files.hpp>

#include <string>
#include <vector>

namespace gharial::cpu {

/// A control group that perf events can be confined to: of cgroup v2, or of v1's perf_event hierarchy.
class Cgroup {
public:
    /// `path` is under /sys/fs/cgroup, or relative to it or to a hierarchy in it. Trials run on `cpu`.
    /// Throws std::runtime_error, with a reason for the user.
    Cgroup(const Host& host, const std::string& path, int cpu);

    int fd() const { return directory_.fd(); }
    /// Those of the groups below it too.
    std::vector<int> processes() const;

private:
    const Host* host_;
    std::string folder_;
    File directory_;
};

} // namespace gharial::cpu
