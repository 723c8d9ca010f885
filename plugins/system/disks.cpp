#include "plugins/system/columns.hpp"
#include "plugins/system/devices.hpp"
#include "plugins/system/parts.hpp"

#include <algorithm>

namespace gharial::system {
namespace {

constexpr std::string_view digits = "0123456789";

/// The disk of which `device` would be a partition: sda for sda1, and nvme0n1 for nvme0n1p2, but not for nvme0n12.
std::string_view disk_of_partition(std::string_view device) {
    const std::string_view stem = device.substr(0, device.find_last_not_of(digits) + 1);
    if (stem.size() == device.size()) {
        return {};
    }
    const bool has_separator =
        stem.size() >= 2 && stem.back() == 'p' && digits.find(stem[stem.size() - 2]) != stem.npos;
    return has_separator ? stem.substr(0, stem.size() - 1) : stem;
}

/// With NVMe multipath, the traffic of nvme0n1 goes through its paths: nvme0c0n1, nvme0c1n1.
bool is_nvme_path(std::string_view path, std::string_view device) {
    const std::size_t split = device.rfind('n');
    return device.starts_with("nvme") && path.starts_with(device.substr(0, split)) &&
           path.substr(split).starts_with('c') && path.ends_with(device.substr(split)) && split > 0;
}

/// By name, for machines without sysfs and for devices that sit on a file.
bool is_stacked_kind(std::string_view device) {
    constexpr std::string_view kinds[] = {"dm-", "md", "loop", "bcache", "drbd"};
    return std::any_of(std::begin(kinds), std::end(kinds),
                       [device](std::string_view kind) { return device.starts_with(kind); });
}

class Disks : public DeviceFigures {
public:
    explicit Disks(const Host& services)
        : DeviceFigures(services, "/proc/diskstats",
                        "use a kernel with CONFIG_BLOCK=y, and let this user read the file") {}

private:
    std::vector<std::string> counter_names() const override {
        return {"Linux_block_rq_rd", "Linux_block_rq_wr", "Linux_block_rq_rd_ops", "Linux_block_rq_wr_ops"};
    }

    Naming naming() const override {
        return {"Block devices", "Disk I/O", "diskstats_", {"_reads", "_writes"}, {"Read", "Write"}};
    }

    /// Major, minor and name; then requests, merges, sectors and time for reading, and the same for writing.
    std::optional<Line> parse_line(std::string_view line) const override {
        constexpr std::uint64_t sector = 512; // whatever the disk's own size is
        take_word(line);
        take_word(line);
        const std::string_view device = take_word(line);
        const auto columns = numeric_columns<7>(line);
        if (!columns) {
            return std::nullopt;
        }
        return Line{device, {(*columns)[2] * sector, (*columns)[6] * sector, (*columns)[0], (*columns)[4]}};
    }

    bool is_counted_elsewhere(const std::string& device, const Names& listed) const override {
        const auto has_same_traffic = [&device](std::string_view other) {
            return other == disk_of_partition(device) || is_nvme_path(other, device);
        };
        std::string folder = device;
        std::replace(folder.begin(), folder.end(), '/', '!');
        return is_stacked_kind(device) || std::any_of(listed.begin(), listed.end(), has_same_traffic) ||
               !list_directory(host, "/sys/block/" + folder + "/slaves").empty();
    }
};

} // namespace

std::unique_ptr<Figures> disk_figures(const Host& host) {
    return std::make_unique<Disks>(host);
}

} // namespace gharial::system
