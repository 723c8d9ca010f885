#include "plugins/cpu_pmu/kept_files.hpp"

#include "plugins/cpu_pmu/build_id.hpp"
#include "plugins/cpu_pmu/processes.hpp"

#include <unistd.h>

#include <utility>

namespace gharial::cpu {
namespace {

/// Each may hold a descriptor.
constexpr std::size_t most_jit_processes = 4096;

std::string id_text(const std::vector<std::uint8_t>& id) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const std::uint8_t byte : id) {
        text += {digits[byte >> 4], digits[byte & 15]};
    }
    return text;
}

/// Of the process or, if that is gone, of its nearest living ancestor, who chose what it ran. Failing that, our own.
uid_t user_behind(const Host& host, int pid, const std::map<int, int>& parents) {
    // Reused pids can make a loop.
    for (std::size_t step = 0; step <= parents.size(); ++step) {
        if (const auto user = status_number(host, pid, "Uid")) {
            return static_cast<uid_t>(*user);
        }
        const auto parent = parents.find(pid);
        if (parent == parents.end()) {
            break;
        }
        pid = parent->second;
    }
    return ::getuid();
}

} // namespace

void KeptFiles::consider(const std::vector<Mapping>& mappings, const std::map<int, int>& parents) {
    std::map<int, std::optional<bool>> foreign;
    for (const Mapping& mapping : mappings) {
        // 0 stands for a process outside our pid namespace.
        if (mapping.pid > 0 && !foreign.contains(mapping.pid)) {
            foreign.emplace(mapping.pid, is_foreign(mapping.pid));
        }
    }
    for (const Mapping& mapping : mappings) {
        const auto found = foreign.find(mapping.pid);
        if (found == foreign.end()) {
            continue;
        }
        if (mapping.may_be_generated()) {
            note_jit(mapping.pid, found->second.value_or(false), parents);
        }
        if (mapping.is_file() && found->second.value_or(true) && !settled_.contains(mapping.build_id)) {
            keep_binary(mapping, found->second.has_value());
        }
    }
}

std::optional<bool> KeptFiles::is_foreign(int pid) {
    if (!own_namespace_) {
        own_namespace_ = read_link(host_, "/proc/self/ns/mnt").value_or("");
    }
    const auto name = read_link(host_, process_folder(pid) + "/ns/mnt");
    if (!name || *name == *own_namespace_) {
        return name ? std::optional(false) : std::nullopt;
    }
    // The one that was seen first is likely to last longest.
    if (int& resident = residents_[*name]; resident == 0 || !File(host_, process_folder(resident) + "/root")) {
        resident = pid;
    }
    return true;
}

void KeptFiles::keep_binary(const Mapping& mapping, bool is_alive) {
    const std::string folder = process_folder(mapping.pid);
    if (is_alive && (keep_from(folder + mapping.by_address(), mapping) ||
                     (!mapping.is_deleted() && keep_from(folder + mapping.by_path(), mapping)))) {
        return;
    }
    // A short-lived process is gone before its records are read, but a neighbour may see the same build.
    if (mapping.build_id.empty() || residents_.empty()) {
        return;
    }
    if (read_build_id(host_, mapping.path) == mapping.build_id) {
        settled_.insert(mapping.build_id);
        return;
    }
    std::erase_if(residents_, [this](const auto& each) { return !File(host_, process_folder(each.second)); });
    for (const auto& [name, pid] : residents_) {
        if (keep_from(process_folder(pid) + mapping.by_path(), mapping)) {
            return;
        }
    }
}

bool KeptFiles::keep_from(const std::string& source, const Mapping& mapping) {
    auto opened = open_regular_file(host_, source);
    const auto id = opened ? read_build_id(host_, opened->file) : std::vector<std::uint8_t>();
    if (id.empty() || (!mapping.build_id.empty() && id != mapping.build_id)) {
        return false;
    }
    if (mapping.build_id.empty()) {
        host_.perf(&gharial_host_perf::build_id, mapping.path.c_str(), mapping.inode, id.data(), id.size());
    }
    if (settled_.insert(id).second && read_build_id(host_, mapping.path) != id) {
        copier_.add("binary " + id_text(id), std::move(*opened), mapping.path);
    }
    return true;
}

void KeptFiles::note_jit(int pid, bool foreign, const std::map<int, int>& parents) {
    if (jit_processes_.contains(pid) || jit_processes_.size() >= most_jit_processes) {
        return;
    }
    JitProcess process{pid_in_own_namespace(host_, pid), user_behind(host_, pid, parents), {}};
    if (foreign) {
        // A link would be followed from our root, not from theirs.
        process.tmp = File(host_, process_folder(pid) + "/root/tmp", O_PATH | O_DIRECTORY | O_NOFOLLOW);
        if (!process.tmp) {
            return;
        }
    }
    jit_processes_.emplace(pid, std::move(process));
}

void KeptFiles::keep_jit_maps() {
    for (const auto& [pid, process] : jit_processes_) {
        const std::string name = "/perf-" + std::to_string(process.inner_pid) + ".map";
        auto opened = open_regular_file(host_, (process.tmp ? path_to(process.tmp) : "/tmp") + name, O_NOFOLLOW);
        // Anyone can put a name in /tmp, and so could have a file of root's copied, or give code false names.
        if (!opened || opened->size == 0 || opened->names != 1) {
            continue;
        }
        if (opened->owner == process.user || opened->owner == 0) {
            copier_.add("jit " + std::to_string(pid), std::move(*opened), "/tmp" + name);
        } else if (!std::exchange(has_warned_of_owner_, true)) {
            host_.warn("/tmp" + name + " is not kept, and other JIT maps may not be: it belongs to user " +
                       std::to_string(opened->owner) + ", and process " + std::to_string(pid) +
                       " was not seen to run as that user; if it ended too soon, record as that user");
        }
    }
}

} // namespace gharial::cpu
