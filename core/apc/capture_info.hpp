#pragma once

#include "core/apc/own_stream.hpp"

#include <gharial/topology.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gharial::core {

struct Machine {
    Topology topology;
    /// By CPU number; empty where it is not known.
    std::vector<std::string> core_names;
    std::vector<std::string> clusters;

    /// Each once, in the order of their first CPUs.
    std::vector<std::string> distinct_clusters() const {
        std::vector<std::string> names;
        for (const std::string& name : clusters) {
            if (!name.empty() && std::find(names.begin(), names.end(), name) == names.end()) {
                names.push_back(name);
            }
        }
        return names;
    }
};

struct CapturedCounter {
    std::string name;
    std::int32_t provider = apc::no_provider;
    std::int32_t key = 0; ///< 0 if refused
    apc::Grant grant = apc::Grant::taken;
    std::string reason;
    double multiplier = 1;
    int decimals = 0;
    std::optional<std::uint64_t> event_code;
    std::uint64_t sample_period = 0;
};

struct CapturedProvider {
    std::string name;
    std::string version;
    apc::ProviderState state = apc::ProviderState::ok;
    std::string reason;
    bool is_isolated = false;
    double rate = 0;
    std::vector<std::size_t> counters; ///< for each counter in its request, the place in CaptureInfo::counters
};

/// All that is settled before recording starts.
struct CaptureInfo {
    Machine machine;
    std::vector<CapturedProvider> providers; ///< by number
    std::vector<CapturedCounter> counters;
    std::vector<std::string> offered_counters;
    std::string events_xml;
    std::map<std::string, std::string> attributes;
    std::vector<std::string> command;
    std::uint32_t sample_rate = 0;
    bool has_call_stacks = false;
    bool wants_kernel_symbols = false;

    bool is_plain = false; ///< only what gatord would write
    bool is_local = true;
    bool is_streaming = true;
    std::vector<std::pair<std::string, std::string>> awaited_process; ///< the attributes of captured.xml's <process>
    std::vector<std::vector<std::pair<std::string, std::string>>> templates;
    bool has_off_cpu = false;
    std::vector<std::string> warnings; ///< for counters.xml
};

} // namespace gharial::core
