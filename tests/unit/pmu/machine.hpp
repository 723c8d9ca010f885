#pragma once

#include "tests/unit/sdk/recording_host.hpp"

#include <gharial/pmu/cluster_counters.hpp>
#include <gharial/pmu/names.hpp>
#include <gmock/gmock.h>

#include <map>

namespace gharial::pmu {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// A stand-in for a board's /proc and /sys.
class Machine : public testing::RecordingHost {
public:
    /// An id of 0 is an offline CPU, which cpuinfo leaves out.
    void set_cpus(const std::vector<std::uint32_t>& ids) const {
        std::string text;
        for (std::size_t cpu = 0; cpu < ids.size(); ++cpu) {
            if (ids[cpu] != 0) {
                text += "processor\t: " + std::to_string(cpu) + "\nCPU implementer\t: " + to_hex(ids[cpu] >> 12) +
                        "\nCPU part\t: " + to_hex(ids[cpu] & 0xfff) + "\n\n";
            }
        }
        tree.write("/proc/cpuinfo", text);
        tree.write("/sys/devices/system/cpu/present", "0-" + std::to_string(ids.size() - 1));
    }

    void add_pmu(const std::string& name, int type, std::map<std::string, std::string> files = {}) const {
        files["type"] = std::to_string(type);
        const std::string folder = "/sys/bus/event_source/devices/" + name + "/";
        for (const auto& [file, text] : files) {
            tree.write(folder + file, text + "\n");
        }
    }

    void drop_in(const std::string& name, const std::string& text) const { tree.write("/tables/" + name, text); }

    std::vector<Cluster> clusters() const {
        const std::string tables = tree.root() + "/tables";
        return find_clusters(host, list_devices(host), {std::filesystem::exists(tables) ? tables : ""});
    }
};

/// The text of the Error that `action` throws.
template <typename Action>
std::string error_of(Action action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

} // namespace gharial::pmu
