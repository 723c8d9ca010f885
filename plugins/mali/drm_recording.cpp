#include "plugins/mali/drm_recording.hpp"

#include "plugins/mali/drm_clients.hpp"
#include "plugins/mali/drm_counters.hpp"
#include "plugins/mali/drm_switch.hpp"
#include "plugins/mali/trouble.hpp"

#include <gharial/values.hpp>

#include <algorithm>
#include <list>
#include <utility>

namespace gharial::mali {
namespace {

static_assert(drm_frequency - drm_first_memory == memory_kinds.size());

class DrmRecording final : public Recording {
public:
    DrmRecording(const Host& host, const std::vector<DrmDevice>& devices, const Request& request, Choices& choices)
        : host_(host), devices_(devices), clients_(host, request, devices) {
        for (std::size_t counter = 0; counter < drm_counter_count; ++counter) {
            chosen_[counter] = choices.find(drm_counter_name(counter));
        }
        if (wants_any_before(drm_first_memory)) {
            turn_on_accounting(choices);
        }
        for (const auto& index : chosen_) {
            if (index) {
                choices.supply(*index);
            }
        }
    }

    bool wants_any_before(std::size_t end) const {
        return std::any_of(chosen_.begin(), chosen_.begin() + end, [](const auto& one) { return one.has_value(); });
    }

    void read() override {
        values_.clear();
        if (wants_any_before(drm_frequency)) {
            const DrmUsage usage = clients_.poll();
            add_engines(usage);
            explain_missing_times(usage);
            add_memory(usage);
            end_absent_levels(usage.unread_processes);
            name_processes();
        }
        for (std::size_t device = 0; chosen_[drm_frequency] && device < devices_.size(); ++device) {
            if (const auto& clock = devices_[device].clock) {
                const auto hertz = read_frequency(host_, *clock);
                add(drm_frequency, {device, "", 0}, hertz ? integer_value(0, *hertz) : missing_value(0));
            }
        }
        host_.emit(values_);
    }

    void restate() override {
        for (const auto& [counter, instances] : instances_) {
            for (const auto& [name, instance] : instances) {
                host_.names(&gharial_host_names::name_instance, counter, instance, name.c_str());
            }
        }
        named_processes_.clear();
        name_processes();
    }

private:
    /// The counter, the instance and the process.
    using Series = std::tuple<std::uint32_t, std::uint32_t, int>;

    void turn_on_accounting(Choices& choices) {
        std::vector<std::string> reasons;
        for (std::size_t device = 0; device < devices_.size(); ++device) {
            try {
                if (devices_[device].profiling_bits != 0) {
                    switches_.emplace_back(host_, devices_[device]);
                }
            } catch (const Trouble& trouble) {
                uncounted_devices_.insert(device);
                reasons.emplace_back(trouble.what());
            }
        }
        if (reasons.size() < devices_.size()) {
            for (const std::string& reason : reasons) {
                host_.warn(reason);
            }
            return;
        }
        for (std::size_t counter = 0; counter < drm_first_memory; ++counter) {
            if (const auto index = std::exchange(chosen_[counter], std::nullopt)) {
                choices.decline(*index, reasons.front());
            }
        }
    }

    void add(std::size_t counter, const UsageKey& key, gharial_value value) {
        const std::optional<std::uint32_t> index = chosen_[counter];
        if (!index) {
            return;
        }
        const auto& [device, part, pid] = key;
        auto& instances = instances_[*index];
        const auto [instance, is_new] =
            instances.try_emplace(devices_[device].name + (part.empty() ? "" : "/") + part, instances.size());
        if (is_new) {
            host_.names(&gharial_host_names::name_instance, *index, instance->second, instance->first.c_str());
        }
        value.counter = *index;
        value.instance = instance->second;
        values_.push_back(of_task(value, pid));
        if (counter != drm_busy_time && counter != drm_busy_cycles && counter != drm_frequency) {
            levels_.emplace(*index, value.instance, pid);
        }
    }

    void add_count(std::size_t counter, const UsageKey& key, std::optional<std::uint64_t> count) {
        if (count) {
            add(counter, key,
                *count <= INT64_MAX ? integer_value(0, static_cast<std::int64_t>(*count)) : missing_value(0));
        }
    }

    void add_engines(const DrmUsage& usage) {
        // Drivers add a job's time when it ends, so one interval can be given more than it holds.
        const auto percent = [](double share) { return real_value(0, 100 * std::min(share, 1.0)); };
        std::map<UsageKey, double> shares;
        for (const auto& [key, work] : usage.engines) {
            if (uncounted_devices_.contains(std::get<0>(key))) {
                continue;
            }
            add_count(drm_busy_time, key, work.busy_ns);
            add_count(drm_busy_cycles, key, work.busy_cycles);
            if (work.share) {
                add(drm_process_utilisation, key, percent(*work.share));
                shares[{std::get<0>(key), std::get<1>(key), 0}] += *work.share;
            }
        }
        for (const auto& [key, share] : shares) {
            add(drm_utilisation, key, percent(share));
        }
    }

    /// Only for drivers with a switch, since others leave out the engines that a client has not used.
    void explain_missing_times(const DrmUsage& usage) const {
        for (const std::size_t index : usage.devices_without_times) {
            const DrmDevice& device = devices_[index];
            if (device.profiling_bits != 0 && wants_any_before(drm_first_memory) &&
                !uncounted_devices_.contains(index)) {
                host_.warn(device.name + " is in use, but " + device.driver + " counts no time: " +
                           device.profiling_path() + " is absent or was turned off. On older kernels, write 1 to " +
                           "its /sys/kernel/debug/dri/*/profile, if it has one, before the capture");
            }
        }
    }

    void add_memory(const DrmUsage& usage) {
        for (const auto& [key, region] : usage.regions) {
            for (std::size_t kind = 0; kind < region.size(); ++kind) {
                add_count(drm_first_memory + kind, key, region[kind]);
            }
        }
    }

    /// A process that has closed the device uses none of it. An engine's line goes on at zero, to keep its mean true.
    void end_absent_levels(const std::set<int>& unread) {
        for (const Series& series : last_levels_) {
            const auto& [counter, instance, pid] = series;
            if (!levels_.contains(series)) {
                const bool is_unknown = pid == 0 ? !unread.empty() : unread.contains(pid);
                const gharial_value value =
                    is_unknown ? missing_value(counter, instance) : integer_value(counter, 0, instance);
                values_.push_back(of_task(value, pid));
                if (pid == 0 || is_unknown) {
                    levels_.insert(series);
                }
            }
        }
        last_levels_ = std::exchange(levels_, {});
    }

    void name_processes() {
        std::set<int> present;
        for (const gharial_value& value : values_) {
            if (value.pid == 0 || !present.insert(value.pid).second || named_processes_.contains(value.pid)) {
                continue;
            }
            if (const auto name = read_line(host_, process_path(value.pid, "comm"))) {
                host_.names(&gharial_host_names::name_task, value.pid, 0, name->c_str());
            }
        }
        named_processes_ = std::move(present);
    }

    const Host& host_;
    const std::vector<DrmDevice>& devices_;
    DrmClients clients_;
    std::array<std::optional<std::uint32_t>, drm_counter_count> chosen_;
    std::list<ProfilingSwitch> switches_;
    std::set<std::size_t> uncounted_devices_;
    std::map<std::uint32_t, std::map<std::string, std::uint32_t>> instances_;
    std::set<Series> levels_;
    std::set<Series> last_levels_;
    std::set<int> named_processes_;
    std::vector<gharial_value> values_;
};

} // namespace

std::unique_ptr<Recording> record_drm(const Host& host, const std::vector<DrmDevice>& devices, const Request& request,
                                      Choices& choices) {
    if (devices.empty()) {
        return nullptr;
    }
    auto recording = std::make_unique<DrmRecording>(host, devices, request, choices);
    return recording->wants_any_before(drm_counter_count) ? std::move(recording) : nullptr;
}

} // namespace gharial::mali
