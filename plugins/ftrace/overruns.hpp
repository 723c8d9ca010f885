#pragma once

#include "plugins/ftrace/folder.hpp"

namespace gharial::ftrace {

/// The events that a buffer has lost on each CPU since this was made.
class Overruns {
public:
    Overruns(const Folder& buffer, int cpus);

    /// Those since the last call, which the host is told of. `stated` is a page's own count, for a kernel that keeps
    /// no other.
    std::uint64_t take(int cpu, std::uint64_t stated = 0);
    /// Names the CPUs, if any lost events.
    void warn() const;

private:
    std::optional<std::uint64_t> kernels_total(int cpu) const;

    Folder buffer_;
    std::vector<std::uint64_t> last_totals_;
    std::vector<std::uint64_t> lost_;
};

} // namespace gharial::ftrace
