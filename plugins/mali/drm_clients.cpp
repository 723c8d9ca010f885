#include "plugins/mali/drm_clients.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gharial::mali {
namespace {

/// How far a total has passed its highest reading, which it may lag for a while.
std::optional<std::uint64_t> advance(std::optional<std::uint64_t>& highest, std::optional<std::uint64_t> total) {
    if (!total) {
        return std::nullopt;
    }
    const std::uint64_t before = highest.value_or(0);
    highest = std::max(before, *total);
    return *highest - before;
}

template <typename Number>
void add_to(std::optional<Number>& sum, std::optional<Number> part) {
    if (part) {
        sum = sum.value_or(0) + *part;
    }
}

EngineWork work_since(EngineUsage& highest, const EngineUsage& seen, std::uint64_t elapsed) {
    // This one is a clock, which does not start at zero with the client.
    const bool had_clock = highest.all_cycles.has_value();
    const auto all_cycles = advance(highest.all_cycles, seen.all_cycles);
    EngineWork work{advance(highest.busy_ns, seen.busy_ns), advance(highest.busy_cycles, seen.busy_cycles)};
    if (!work.busy_ns && work.busy_cycles && had_clock && all_cycles.value_or(0) != 0) {
        work.busy_ns = std::llround(static_cast<double>(elapsed) * static_cast<double>(*work.busy_cycles) /
                                    static_cast<double>(all_cycles.value_or(1)));
    }
    const double offered_ns = static_cast<double>(elapsed) * static_cast<double>(seen.capacity);
    if (work.busy_ns && elapsed != 0) {
        work.share = static_cast<double>(*work.busy_ns) / offered_ns;
    } else if (work.busy_cycles && seen.highest_hertz > 0 && elapsed != 0) {
        // The time stays unknown, since the engine may have run more slowly.
        work.share = static_cast<double>(*work.busy_cycles) / seen.highest_hertz * 1e9 / offered_ns;
    }
    return work;
}

} // namespace

std::map<DrmClients::ClientKey, DrmClients::Sighting> DrmClients::read_files(std::set<int>& unread_processes) {
    std::map<ClientKey, Sighting> sightings;
    for (const DrmFile& file : finder_.files()) {
        // The descriptor may have been closed, and its number used again, since the search.
        const int error = File(host_, process_path(file.pid, "fdinfo/" + file.fd)).read_all(text_);
        if (finder_.device_behind(file.pid, file.fd) != file.device || error == ENOENT) {
            continue;
        }
        if (error != 0) {
            // It would pass for a new client when it can be read, and all of its past for work in the capture.
            last_search_.reset();
            unread_processes.insert(file.pid);
            host_.warn("some of the GPU's clients are missed, since their fdinfo cannot be read: " + error_text(error));
            continue;
        }
        ClientUsage usage = parse_fdinfo(text_);
        if (!usage.has_driver) {
            const DrmDevice& device = devices_[file.device];
            host_.warn(device.name + " is in use, but its driver, " + device.driver +
                       ", gives no usage statistics in fdinfo on this kernel");
            continue;
        }
        // A container may know a node by another device's name, and ids need only be unique on their own device.
        const auto in_slot = std::find_if(devices_.begin(), devices_.end(),
                                          [&usage](const DrmDevice& device) { return device.id == usage.pci_slot; });
        const ClientKey key{in_slot != devices_.end() ? static_cast<std::size_t>(in_slot - devices_.begin())
                                                      : file.device,
                            usage.id ? std::to_string(*usage.id) : process_path(file.pid, file.fd)};
        // A client stays with its process. A new one goes to the highest pid, since a login manager or display
        // server keeps a copy of what it opens for others.
        const auto known = clients_.find(key);
        if (!sightings.contains(key) || (known != clients_.end() && known->second.owner == file.pid)) {
            sightings[key] = {file.pid, std::move(usage)};
        }
    }
    return sightings;
}

void DrmClients::account(std::size_t device, const ClientUsage& seen, std::uint64_t now, Client& client,
                         DrmUsage& usage) {
    const std::optional<std::uint64_t> since = std::exchange(client.last_time, now);
    if (seen.engines.empty()) {
        usage.devices_without_times.insert(device);
    }
    for (const auto& [name, engine] : seen.engines) {
        const EngineWork work = work_since(client.highest[name], engine, now - since.value_or(now));
        if (since) {
            EngineWork& sum = usage.engines[{device, name, client.owner}];
            add_to(sum.busy_ns, work.busy_ns);
            add_to(sum.busy_cycles, work.busy_cycles);
            add_to(sum.share, work.share);
        }
    }
    for (const auto& [name, region] : seen.regions) {
        RegionUsage& sum = usage.regions[{device, name, client.owner}];
        for (std::size_t kind = 0; kind < region.size(); ++kind) {
            add_to(sum[kind], region[kind]);
        }
    }
}

DrmUsage DrmClients::poll() {
    const std::uint64_t now = host_.now();
    const std::optional<std::uint64_t> previous_search = last_search_;
    const bool has_searched = finder_.refresh();
    last_search_ = has_searched ? now : last_search_;

    DrmUsage usage;
    const std::map<ClientKey, Sighting> sightings = read_files(usage.unread_processes);
    for (const auto& [key, sighting] : sightings) {
        // One that an earlier search did not find was opened since, so all of its work belongs to the capture.
        Client& client = clients_.try_emplace(key, Client{.last_time = previous_search}).first->second;
        client.owner = sighting.pid;
        account(key.first, sighting.usage, now, client, usage);
    }
    // One that is out of sight may be on its way to another descriptor or process, and must not start again at zero.
    constexpr std::uint64_t memory = 60'000'000'000;
    std::erase_if(clients_, [&](const auto& entry) {
        const bool has_id = !entry.first.second.starts_with('/');
        return now - entry.second.last_time.value_or(now) > (has_id ? memory : 0);
    });
    return usage;
}

} // namespace gharial::mali
