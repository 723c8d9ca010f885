#pragma once

// GHARIAL_REAL_CPUS=0-1 lets perf events open on every other CPU too, where they count nothing. Give those CPUs files
// with --root.

#include <gharial/parse.hpp>

#include <linux/perf_event.h>

#include <algorithm>
#include <string_view>
#include <vector>

namespace gharial::faulty {

class MadeUpCpus {
public:
    /// Empty if all are real. Throws std::bad_optional_access.
    explicit MadeUpCpus(std::string_view real) : real_(real.empty() ? std::vector<int>() : to_cpu_list(real).value()) {}

    /// Returns the CPU on which to open the event.
    int substitute(perf_event_attr& attr, int cpu) const {
        if (cpu < 0 || real_.empty() || std::find(real_.begin(), real_.end(), cpu) != real_.end()) {
            return cpu;
        }
        attr.type = PERF_TYPE_SOFTWARE;
        attr.config = PERF_COUNT_SW_DUMMY;
        attr.mmap = attr.mmap2 = attr.comm = attr.comm_exec = attr.task = attr.context_switch = attr.build_id = 0;
        return real_.front();
    }

private:
    std::vector<int> real_;
};

} // namespace gharial::faulty
