#pragma once

#include "plugins/mali/drm_fdinfo.hpp"
#include "plugins/mali/drm_files.hpp"

#include <set>
#include <tuple>

namespace gharial::mali {

/// What an engine did for a process since the last poll.
struct EngineWork {
    std::optional<std::uint64_t> busy_ns;
    std::optional<std::uint64_t> busy_cycles;
    std::optional<double> share; ///< of the time and of the engine's capacity
};

/// The device, its engine or memory region, and the process.
using UsageKey = std::tuple<std::size_t, std::string, int>;

struct DrmUsage {
    std::map<UsageKey, EngineWork> engines;
    std::map<UsageKey, RegionUsage> regions;
    std::set<std::size_t> devices_without_times; ///< they have a client that shows no engine
    std::set<int> unread_processes;              ///< what they use is not known
};

/// Follows the open DRM files of a capture's processes. One that several descriptors or processes share counts once.
class DrmClients {
public:
    DrmClients(const Host& host, const Request& request, const std::vector<DrmDevice>& devices)
        : host_(host), devices_(devices), finder_(host, request, devices) {}

    DrmUsage poll();

private:
    struct Client {
        int owner = 0;
        std::optional<std::uint64_t> last_time; ///< nothing until its totals have a starting point
        std::map<std::string, EngineUsage> highest;
    };

    struct Sighting {
        int pid = 0;
        ClientUsage usage;
    };

    /// The device, and the client's id or else its descriptor.
    using ClientKey = std::pair<std::size_t, std::string>;

    std::map<ClientKey, Sighting> read_files(std::set<int>& unread_processes);
    static void account(std::size_t device, const ClientUsage& seen, std::uint64_t now, Client& client,
                        DrmUsage& usage);

    const Host& host_;
    const std::vector<DrmDevice>& devices_;
    DrmFileFinder finder_;
    std::map<ClientKey, Client> clients_;
    std::optional<std::uint64_t> last_search_;
    std::string text_;
};

} // namespace gharial::mali
