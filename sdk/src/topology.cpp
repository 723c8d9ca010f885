#include <gharial/parse.hpp>
#include <gharial/topology.hpp>

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>

namespace gharial {
namespace {

/// What can be read of a file: nothing, if it is missing. The host calls this before any seam exists.
std::string contents_of(const std::string& path) {
    constexpr std::size_t limit = std::size_t{64} << 20;
    std::string text;
    const int fd = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0) {
        return text;
    }
    char piece[16384];
    while (text.size() < limit) {
        const ssize_t got = ::read(fd, piece, sizeof piece);
        if (got > 0) {
            text.append(piece, got);
        } else if (got == 0 || errno != EINTR) {
            break;
        }
    }
    ::close(fd);
    return text;
}

/// Device tree strings end in a NUL.
std::string name_in(const std::string& path) {
    const std::string text = contents_of(path);
    std::string_view rest = text.c_str();
    return std::string(trim(take_line(rest)));
}

std::optional<int> to_cpu_number(std::string_view text) {
    const auto list = to_unsigned(text) ? to_cpu_list(text) : std::nullopt;
    return list ? std::optional(list->front()) : std::nullopt;
}

std::vector<int> cpu_list_in(const std::string& path) {
    return to_cpu_list(contents_of(path)).value_or(std::vector<int>{});
}

std::vector<int> cpu_folders_in(const std::string& path) {
    std::vector<int> numbers;
    if (DIR* directory = ::opendir(path.c_str())) {
        while (const dirent* entry = ::readdir(directory)) {
            const std::string_view name = entry->d_name;
            if (const auto number = name.starts_with("cpu") ? to_cpu_number(name.substr(3)) : std::nullopt) {
                numbers.push_back(*number);
            }
        }
        ::closedir(directory);
    }
    return numbers;
}

std::optional<std::uint32_t> core_id(std::optional<std::uint64_t> implementer, std::optional<std::uint64_t> part) {
    if (!implementer || !part || *implementer > 0xff || *part > 0xfff || (*implementer == 0 && *part == 0)) {
        return std::nullopt;
    }
    return static_cast<std::uint32_t>(*implementer << 12 | *part);
}

std::optional<std::uint32_t> id_from_midr(const std::string& cpu_folder) {
    const auto midr = to_unsigned(contents_of(cpu_folder + "/regs/identification/midr_el1"), 16);
    return midr ? core_id(*midr >> 24 & 0xff, *midr >> 4 & 0xfff) : std::nullopt;
}

struct CpuinfoEntry {
    std::optional<std::uint64_t> implementer;
    std::optional<std::uint64_t> part;
    std::string model;
};

struct Cpuinfo {
    std::map<int, CpuinfoEntry> listed; ///< the kernel lists only online CPUs
    std::string heading;                ///< old Arm kernels name the CPU once, above the list
    std::string hardware;
};

Cpuinfo parse_cpuinfo(std::string_view text) {
    Cpuinfo info;
    CpuinfoEntry unnumbered;
    CpuinfoEntry* entry = &unnumbered;
    int id_blocks = 0;
    while (!text.empty()) {
        std::string_view line = take_line(text);
        const std::string_view key = trim(take_until(line, ':'));
        const std::string_view value = trim(line);
        if (const auto number = key == "processor" ? to_cpu_number(value) : std::nullopt) {
            entry = &info.listed[*number];
        } else if (key == "CPU implementer") {
            entry->implementer = to_unsigned(value, 0);
            ++id_blocks;
        } else if (key == "CPU part") {
            entry->part = to_unsigned(value, 0);
        } else if (key == "model name" || key == "uarch" || key == "cpu" || key == "cpu model") {
            entry->model = value;
        } else if (key == "Processor") {
            info.heading = value;
        } else if (key == "Hardware") {
            info.hardware = value;
        }
    }
    if (info.listed.empty() && (id_blocks > 0 || !info.heading.empty())) {
        info.listed[0] = unnumbered;
    } else if (id_blocks == 1) {
        // Before Linux 3.8 one block after the list stands for every CPU.
        for (auto& [number, listed] : info.listed) {
            listed.implementer = entry->implementer;
            listed.part = entry->part;
        }
    }
    return info;
}

/// Not `possible`, which counts empty sockets: it is 0-255 on many a machine with four CPUs.
std::vector<int> present_cpus(const std::string& folder) {
    std::vector<int> present = cpu_list_in(folder + "/present");
    return present.empty() ? cpu_folders_in(folder) : present;
}

std::vector<int> online_cpus(const std::string& folder, const Cpuinfo& info, std::vector<int> present) {
    std::vector<int> online = cpu_list_in(folder + "/online");
    if (!online.empty()) {
        return online;
    }
    for (const auto& [number, entry] : info.listed) {
        online.push_back(number);
    }
    if (!online.empty()) {
        return online;
    }
    std::erase_if(present, [&](int cpu) { return name_in(folder + "/cpu" + std::to_string(cpu) + "/online") == "0"; });
    return present.empty() ? std::vector{0} : present;
}

std::string board_model(const std::string& root, const Cpuinfo& info) {
    for (const char* path : {"/sys/firmware/devicetree/base/model", "/proc/device-tree/model"}) {
        if (std::string model = name_in(root + path); !model.empty()) {
            return model;
        }
    }
    return info.hardware.empty() ? name_in(root + "/sys/class/dmi/id/product_name") : info.hardware;
}

} // namespace

Topology read_topology(std::string_view root) {
    const std::string top(root);
    const std::string folder = top + "/sys/devices/system/cpu";
    const Cpuinfo info = parse_cpuinfo(contents_of(top + "/proc/cpuinfo"));
    const std::vector<int> present = present_cpus(folder);
    const std::vector<int> online = online_cpus(folder, info, present);

    int highest = *std::max_element(online.begin(), online.end());
    if (!present.empty()) {
        highest = std::max(highest, *std::max_element(present.begin(), present.end()));
    }

    Topology topology{.board = board_model(top, info)};
    for (int number = 0; number <= highest; ++number) {
        Cpu cpu{.number = number, .online = false, .id = id_from_midr(folder + "/cpu" + std::to_string(number))};
        if (const auto listed = info.listed.find(number); listed != info.listed.end() && !cpu.id) {
            const CpuinfoEntry& entry = listed->second;
            cpu.id = core_id(entry.implementer, entry.part);
            if (!cpu.id) {
                cpu.model = entry.model.empty() ? info.heading : entry.model;
            }
        }
        topology.cpus.push_back(std::move(cpu));
    }
    for (const int number : online) {
        topology.cpus[number].online = true;
    }
    return topology;
}

} // namespace gharial
