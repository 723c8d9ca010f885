#include "plugins/cpu_pmu/inventory.hpp"

#include "plugins/cpu_pmu/build_id.hpp"
#include "plugins/cpu_pmu/processes.hpp"

#include <gharial/files.hpp>
#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::cpu {
namespace {

/// A line of /proc/PID/maps.
struct Mapping {
    explicit Mapping(std::string_view line) : range(take_word(line)), executable(take_word(line).find('x') == 2) {
        take_word(line);
        take_word(line);
        inode = to_unsigned(take_word(line)).value_or(0);
        path = trim(line);
    }

    std::string_view range;
    bool executable;
    std::uint64_t inode = 0;
    std::string_view path;
};

std::string without_leading_zeros(std::string_view number) {
    return std::string(number.substr(std::min(number.find_first_not_of('0'), number.size())));
}

/// A name for the very file that is mapped, even in another mount namespace or after it was replaced.
std::string mapped_file(const std::string& folder, const Mapping& mapping) {
    if (!mapping.path.ends_with(" (deleted)")) {
        return folder + "/root" + std::string(mapping.path);
    }
    std::string_view end = mapping.range;
    const std::string_view start = take_until(end, '-');
    return folder + "/map_files/" + without_leading_zeros(start) + "-" + without_leading_zeros(end);
}

} // namespace

void Inventory::add(int pid) {
    const std::vector<int> threads = threads_of(host_, pid);
    // Once the main thread has exited, only the others still show the address space.
    std::string folder = process_folder(pid);
    std::optional<std::string> image = read_link(host_, folder + "/exe");
    if (!image && threads.size() > 1) {
        folder = process_folder(threads.back() != pid ? threads.back() : threads.front());
        image = read_link(host_, folder + "/exe");
    }
    for (const int thread : threads) {
        if (const auto name = read_line(host_, process_folder(pid) + "/task/" + std::to_string(thread) + "/comm")) {
            host_.perf(&gharial_host_perf::existing_thread, pid, thread, image.value_or("").c_str(), name->c_str());
        }
    }
    if (const auto maps = read_text(host_, folder + "/maps")) {
        add_maps(pid, folder, *maps);
    }
}

void Inventory::add_maps(int pid, const std::string& folder, std::string_view maps) {
    std::string code;
    while (!maps.empty()) {
        const std::string_view line = take_line(maps);
        const Mapping mapping(line);
        if (!mapping.executable) {
            continue;
        }
        code.append(line).push_back('\n');
        // Opening a device can have effects of its own.
        const bool is_device = mapping.path.starts_with("/dev/") && !mapping.path.starts_with("/dev/shm/");
        if (!mapping.path.starts_with('/') || is_device) {
            continue;
        }
        std::pair file(std::string(mapping.path), mapping.inode);
        if (identified_.contains(file)) {
            continue;
        }
        // A failure is not remembered: this process may just have exited, while others map the same file.
        if (const auto id = read_build_id(host_, mapped_file(folder, mapping)); !id.empty()) {
            host_.perf(&gharial_host_perf::build_id, file.first.c_str(), mapping.inode, id.data(), id.size());
            identified_.insert(std::move(file));
        }
    }
    if (!code.empty()) {
        host_.perf(&gharial_host_perf::existing_maps, pid, code.c_str());
    }
}

} // namespace gharial::cpu
