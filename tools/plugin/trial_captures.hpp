#pragma once

#include "tools/plugin/supervisor.hpp"

#include <gharial/testing/fake_host.hpp>

namespace gharial::tools::plugin {

/// A loaded plugin under test.
struct Trial {
    /// Whether the trial can go on after this answer. If not, it reports why.
    bool accept(std::string_view call, const Status& status);
    /// Those since the last call.
    void report_violations();

    testing::FakeHost& host;
    Reporter& reporter;
    std::size_t violations_reported = 0;
};

/// Opens the plugin, reads it and closes it, over and over.
void try_captures(const std::vector<testing::Counter>& counters, Trial& trial);

} // namespace gharial::tools::plugin
