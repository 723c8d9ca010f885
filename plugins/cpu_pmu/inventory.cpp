#include "plugins/cpu_pmu/inventory.hpp"

#include "plugins/cpu_pmu/build_id.hpp"
#include "plugins/cpu_pmu/processes.hpp"

#include <gharial/files.hpp>
#include <gharial/parse.hpp>

namespace gharial::cpu {

std::vector<Mapping> Inventory::add(int pid) {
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
    std::string maps;
    if (const int error = File(host_, folder + "/maps").read_all(maps); error == EACCES || error == EPERM) {
        host_.warn("the maps of some running processes cannot be read, so their functions have no names; run gharial "
                   "as root, or give it CAP_SYS_PTRACE");
    }
    return add_maps(pid, folder, maps);
}

std::vector<Mapping> Inventory::add_maps(int pid, const std::string& folder, std::string_view maps) {
    std::vector<Mapping> mappings;
    std::string code;
    while (!maps.empty()) {
        const std::string_view line = take_line(maps);
        if (Mapping mapping(pid, line); mapping.executable) {
            code.append(line).push_back('\n');
            identify(folder, mapping);
            mappings.push_back(std::move(mapping));
        }
    }
    if (!code.empty()) {
        host_.perf(&gharial_host_perf::existing_maps, pid, code.c_str());
    }
    return mappings;
}

void Inventory::identify(const std::string& folder, Mapping& mapping) {
    if (!mapping.is_file()) {
        return;
    }
    auto& id = build_ids_[{mapping.path, mapping.inode}];
    // A failure is tried again: this process may just have exited, while others map the same file.
    if (id.empty()) {
        id = read_build_id(host_, folder + (mapping.is_deleted() ? mapping.by_address() : mapping.by_path()));
        if (!id.empty()) {
            host_.perf(&gharial_host_perf::build_id, mapping.path.c_str(), mapping.inode, id.data(), id.size());
        }
    }
    mapping.build_id = id;
}

} // namespace gharial::cpu
