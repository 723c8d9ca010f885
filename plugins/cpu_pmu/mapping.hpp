#pragma once

#include <gharial/perf/ring.hpp>

#include <string>
#include <vector>

namespace gharial::cpu {

/// A part of a process's address space.
struct Mapping {
    /// From a line of /proc/PID/maps.
    Mapping(int process, std::string_view line);
    /// From PERF_RECORD_MMAP or PERF_RECORD_MMAP2.
    explicit Mapping(const perf::Record& record);

    bool is_deleted() const { return path.ends_with(" (deleted)"); }
    /// Not a device: opening one can have effects of its own.
    bool is_file() const;
    /// Memory of the kind that compilers write to at run time.
    bool may_be_generated() const;

    /// Names under a process's folder in /proc. The first needs CAP_SYS_ADMIN, and is the very file that is mapped.
    std::string by_address() const;
    std::string by_path() const { return "/root" + path; }

    int pid;
    bool executable = true;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t inode = 0;
    std::string path;
    std::vector<std::uint8_t> build_id; ///< if the kernel gave it
};

} // namespace gharial::cpu
