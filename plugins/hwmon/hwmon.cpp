#include "plugins/hwmon/counters.hpp"
#include "plugins/hwmon/sensor_source.hpp"

#include <gharial/source_provider.hpp>

#include <unordered_map>

namespace gharial::hwmon {
namespace {

constexpr const char* no_sensors = "there are no sensors in /sys/class/hwmon or /sys/class/thermal";
constexpr const char* no_sensors_fix =
    "load the board's sensor drivers, in a kernel with CONFIG_HWMON or CONFIG_THERMAL; a virtual machine has none";

class Hwmon : public SourceProvider {
public:
    using SourceProvider::SourceProvider;

    Status probe() override {
        counters_ = find_counters(host);
        return counters_.empty() ? Status::unavailable(no_sensors) : Status::ok();
    }

    Status describe() override {
        if (!counters_.empty()) {
            host.add_events("the sensors in sysfs", events_xml_for(counters_));
        }
        return Status::ok();
    }

    void run_checks() override {
        if (counters_.empty()) {
            host.check_limited("sensors", no_sensors, no_sensors_fix);
            return;
        }
        check_access();
        check_zones();
    }

    Status open(Request& request) override {
        std::unordered_map<std::string_view, const SensorCounter*> by_id;
        for (const SensorCounter& counter : counters_) {
            by_id.emplace(counter.id, &counter);
        }
        std::vector<PolledSource> sources;
        for (std::uint32_t index = 0; index < request.counters().size(); ++index) {
            gharial_counter& counter = *request.counters()[index];
            const auto found = by_id.find(counter.name);
            if (counter.sample_period != 0) {
                request.refuse(counter, "it is polled, so it cannot trigger samples");
            } else if (found == by_id.end()) {
                request.refuse(counter, "there is no such sensor");
            } else {
                const SensorCounter& sensor = *found->second;
                sources.push_back({index, sensor.id + ": " + sensor.path(), std::make_unique<SensorSource>(sensor)});
            }
        }
        start_polling(request.rate(), std::move(sources));
        return Status::ok();
    }

private:
    /// Opens without reading, which wakes nothing.
    void check_access() const {
        std::size_t closed = 0;
        std::string example;
        for (const SensorCounter& counter : counters_) {
            if (const File file(host, counter.path()); !file) {
                ++closed;
                example = counter.path() + " (" + error_text(file.error()) + ")";
            }
        }
        const std::string all = std::to_string(counters_.size());
        if (closed == 0) {
            host.check_passed("sensors", all + " found, and all can be opened");
        } else {
            host.check_limited("sensors",
                               std::to_string(closed) + " of " + all + " cannot be opened, such as " + example,
                               "run as root, or let this user read those files");
        }
    }

    void check_zones() const {
        std::vector<const SensorCounter*> zones;
        std::vector<std::unique_ptr<Source>> sources;
        for (const SensorCounter& counter : counters_) {
            if (counter.chip->family == Family::zone) {
                zones.push_back(&counter);
                sources.push_back(std::make_unique<SensorSource>(counter));
            }
        }
        const std::vector<Reading> readings = read_once(host, std::move(sources));
        std::size_t working = 0;
        for (std::size_t index = 0; index < zones.size(); ++index) {
            const SensorCounter& zone = *zones[index];
            if (readings[index].has_value()) {
                ++working;
            } else {
                const std::string mode = zone.chip->folder + "/mode";
                host.check_limited(zone.id, zone.path() + " " + readings[index].explanation(),
                                   read_line(host, mode) == "disabled"
                                       ? "echo enabled > " + mode
                                       : "power up the zone's device, or leave the zone out with -C");
            }
        }
        if (working > 0) {
            host.check_passed("thermal zones",
                              std::to_string(working) + " of " + std::to_string(zones.size()) + " give a temperature");
        }
    }

    std::vector<SensorCounter> counters_;
};

} // namespace
} // namespace gharial::hwmon

GHARIAL_PROVIDER(gharial::hwmon::Hwmon, .title = "Hardware sensors", .version = GHARIAL_VERSION, .default_rate = 10)
