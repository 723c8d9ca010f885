#pragma once

#include "tools/capture/capture.hpp"
#include "tools/process/processes.hpp"
#include "tools/report/time_set.hpp"

#include <memory>

namespace gharial::tools {

/// What a capture has for filters to choose among.
struct Survey {
    Time duration = 0;
    std::set<std::int32_t> cpus;

    std::unique_ptr<Processes> processes = std::make_unique<Processes>();
    std::map<std::int32_t, std::int32_t> pids; ///< by tid, of all that did something; -1 if it is unknown

    std::map<std::pair<std::string, std::string>, bool> spans; ///< by queue and name: whether `during` has it
    std::vector<TimeSet::Stretch> during;                      ///< the times of those that it has
};

/// Takes a pass of its own, with no symbols. `during` is as in Filters.
Survey survey(const Capture& capture, const std::vector<std::string>& during);

/// A glob, or the very name, which may hold a glob's signs.
bool matches_name(const std::string& pattern, const std::string& name);
bool matches_span(const std::string& pattern, const std::string& queue, const std::string& name);

} // namespace gharial::tools
