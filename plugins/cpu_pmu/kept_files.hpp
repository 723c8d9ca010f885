#pragma once

#include "plugins/cpu_pmu/file_copier.hpp"
#include "plugins/cpu_pmu/mapping.hpp"

#include <map>
#include <set>

namespace gharial::cpu {

/// Chooses the files that a reader could not find for itself: the binaries of containers, and JIT compilers' maps.
class KeptFiles {
public:
    KeptFiles(const Host& host, FileCopier& copier) : host_(host), copier_(copier) {}

    /// Looks at executable mappings, as soon as may be after they were made. `parents` is for new processes.
    void consider(const std::vector<Mapping>& mappings, const std::map<int, int>& parents);
    /// As late as may be, because they grow.
    void keep_jit_maps();
    /// Binaries will be kept again.
    void start_afresh() { settled_.clear(); }

private:
    struct JitProcess {
        int inner_pid;
        uid_t user;
        File tmp; ///< of another mount namespace, held because that may end before the capture does
    };

    /// Nothing if the process is gone or hidden.
    std::optional<bool> is_foreign(int pid);
    void keep_binary(const Mapping& mapping, bool is_alive);
    bool keep_from(const std::string& source, const Mapping& mapping);
    void note_jit(int pid, bool foreign, const std::map<int, int>& parents);

    const Host& host_;
    FileCopier& copier_;
    std::optional<std::string> own_namespace_;
    std::map<std::string, int> residents_;        ///< a process of each other mount namespace
    std::set<std::vector<std::uint8_t>> settled_; ///< build ids that are kept, or that this namespace has too
    std::map<int, JitProcess> jit_processes_;
    bool has_warned_of_owner_ = false;
};

} // namespace gharial::cpu
