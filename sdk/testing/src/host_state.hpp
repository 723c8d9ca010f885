#pragma once

#include "timeline.hpp"

#include <gharial/testing/fake_host.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <string_view>
#include <thread>

namespace gharial::testing {

/// When the ABI lets a function of the host be called.
enum class Phase { loaded, from_probe, in_describe, in_checks, open, in_open };

/// A gharial_request, and all that it points to.
struct OpenRequest {
    std::vector<Counter> asked;
    std::vector<std::int32_t> pids;
    std::vector<std::vector<gharial_attribute>> attributes;
    std::vector<gharial_counter> counters;
    std::vector<gharial_counter*> pointers;
    gharial_request table{};
};

struct HostState {
    static HostState& of(const gharial_host* host) { return *static_cast<HostState*>(host->host_data); }

    /// False, with a violation, if the provider may not call `function` here and now.
    bool allows(std::string_view function, Phase phase);
    /// Any thread may call it.
    void violate(Violation::Kind kind, std::string what, std::string fix);
    std::uint64_t now() const;
    /// The host's time for one of the provider's. Nothing, with a violation, if a real host would drop it.
    std::optional<std::uint64_t> checked_time(std::uint64_t time, std::string_view of_what);

    gharial_provider provider{};
    gharial_host table{};
    void* self = nullptr;
    std::string root;
    bool owns_root = false;
    std::map<std::string, std::string> option_values;
    std::function<std::int32_t(std::int32_t, std::uint32_t, std::uintptr_t)> driver;
    std::function<void(const char*)> watcher;
    std::atomic<std::uint64_t> clock_offset = 0;
    const std::thread::id thread = std::this_thread::get_id();

    bool is_created = false;
    bool is_probed = false;
    bool is_described = false;
    std::string_view call; ///< empty between calls
    std::uint64_t call_time = 0;
    std::string reason;

    std::optional<OpenRequest> request;
    std::uint64_t open_time = 0;
    Timeline timeline;
    std::optional<RawUnit> reserved;
    std::map<std::uint32_t, bool> is_of_threads;                                   ///< by counter, once it has an owner
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::string> instance_names; ///< by counter and instance

    Description description;
    Capture capture;
    std::mutex violations_mutex;
    std::vector<Violation> violations;
};

gharial_host make_host_table(HostState& state);
const void* find_host_extension(std::string_view id);
const gharial_host_system* system_extension();

/// A copy, in which what the provider lacks or predates is zero.
template <typename Table>
Table known_part(const void* table) {
    Table known{};
    if (table != nullptr) {
        std::memcpy(&known, table, std::min<std::size_t>(static_cast<const Table*>(table)->size, sizeof known));
    }
    return known;
}

/// Providers may give null for a string.
inline std::string text_from(const char* text) {
    return text != nullptr ? text : "";
}

} // namespace gharial::testing
