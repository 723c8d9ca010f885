#pragma once

#include <gharial/provider.hpp>

#include <cstddef>
#include <vector>

namespace gharial::cpu {

enum class Wish { automatic, yes, no };
enum class CallGraph { frame_pointers, dwarf, none };

constexpr std::uint32_t default_sample_rate = 1009;

enum class LevelSource { automatic, tracepoint, sysfs };

struct SpeSettings {
    bool is_wanted = false;
    std::uint64_t period = 0;
    bool branches = false; ///< with none of the three, every operation is kept
    bool loads = false;
    bool stores = false;
    std::uint64_t events = 0;
    std::uint64_t excluded_events = 0;
    std::uint64_t min_latency = 0;
    std::size_t buffer_size = 0; ///< in bytes, a power of two
};

/// The provider's options, as the user set them.
struct Settings {
    std::uint32_t sample_rate = default_sample_rate;
    CallGraph call_graph = CallGraph::frame_pointers;
    Wish kernel = Wish::automatic;
    Wish context_switches = Wish::automatic;
    std::size_t ring_size = 0;    ///< in bytes; 0 leaves it to the sample rate
    std::uint32_t stack_size = 0; ///< the bytes that each sample copies for CallGraph::dwarf, else 0
    bool inherit = true;          ///< the targets' other threads and their children are recorded too
    bool off_cpu = false;
    bool per_thread = false;
    std::string cgroup;
    std::uint64_t keep_size = 0; ///< in bytes, of the files kept in the capture
    std::string groups;
    bool multiplex = true;
    std::size_t pmu_counters = 0; ///< the most that a group may take besides cycles; 0 leaves it to trials
    LevelSource power_source = LevelSource::automatic;
    SpeSettings spe;
    bool plain_apc = false; ///< the reader may know only gatord's captures

    /// Whether it asks for records, even with no counters.
    bool wants_records() const { return sample_rate != 0 || context_switches == Wish::yes || off_cpu || spe.is_wanted; }
};

std::vector<Option> declared_options();
Settings read_settings(const Host& host, bool is_plain_apc = false);

} // namespace gharial::cpu
