#pragma once

#include <gharial/host.hpp>

#include <set>
#include <string>
#include <utility>

namespace gharial::cpu {

/// Tells the capture what perf's own records do not: the threads, code and build ids of processes that already run.
class Inventory {
public:
    explicit Inventory(const Host& host) : host_(host) {}

    /// A process that has gone adds nothing.
    void add(int pid);

private:
    void add_maps(int pid, const std::string& folder, std::string_view maps);

    const Host& host_;
    std::set<std::pair<std::string, std::uint64_t>> identified_; ///< paths and inodes
};

} // namespace gharial::cpu
