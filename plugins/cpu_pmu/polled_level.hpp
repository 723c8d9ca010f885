#pragma once

#include "plugins/cpu_pmu/hardware.hpp"

#include <gharial/files.hpp>

namespace gharial::cpu {

/// One CPU's frequency or idle state, from sysfs.
class PolledLevel {
public:
    PolledLevel(const Host& host, Source source, int cpu);

    /// The frequency in Hz. For idle states, where the CPU spent most of the time since the last call or since it was
    /// made: 0 for running, else 1 more than the state's number. Nothing if it cannot be read.
    std::optional<std::int64_t> read();

private:
    std::optional<std::int64_t> number_in(const File& file);
    std::optional<std::int64_t> read_idle_state();

    const Host* host_;
    Source source_;
    std::vector<File> files_;
    std::vector<std::int64_t> idle_times_; ///< in microseconds
    std::uint64_t last_read_ = 0;
    std::string text_;
};

} // namespace gharial::cpu
