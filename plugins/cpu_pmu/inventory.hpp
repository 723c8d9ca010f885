#pragma once

#include "plugins/cpu_pmu/mapping.hpp"

#include <map>
#include <string>
#include <utility>

namespace gharial::cpu {

/// Tells the capture what perf's own records do not: the threads, code and build ids of processes that already run.
class Inventory {
public:
    explicit Inventory(const Host& host) : host_(host) {}

    /// Returns its executable mappings. A process that has gone adds nothing.
    std::vector<Mapping> add(int pid);

private:
    std::vector<Mapping> add_maps(int pid, const std::string& folder, std::string_view maps);
    void identify(const std::string& folder, Mapping& mapping);

    const Host& host_;
    std::map<std::pair<std::string, std::uint64_t>, std::vector<std::uint8_t>> build_ids_; ///< by path and inode
};

} // namespace gharial::cpu
