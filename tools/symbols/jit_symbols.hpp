#pragma once

#include "tools/capture/kept_files.hpp"
#include "tools/symbols/jit_map.hpp"

namespace gharial::tools {

/// Names for generated code, from each process's perf map: the capture's copy, or else the one in the target's /tmp.
class JitSymbols {
public:
    JitSymbols(const KeptFiles& kept, std::string sysroot) : kept_(kept), sysroot_(std::move(sysroot)) {}

    /// Empty if there is none. Holds as long as this.
    std::string_view find(std::int32_t pid, std::uint64_t address);

    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    struct Loaded {
        MappedBytes kept;
        std::string copy; ///< of a file in /tmp, which its process may yet cut
        JitMap map;
    };

    void load(std::int32_t pid, Loaded& loaded);
    std::string read_loose_map(std::int32_t pid);

    const KeptFiles& kept_;
    std::string sysroot_;
    std::map<std::int32_t, Loaded> maps_;
    std::vector<std::string> warnings_;
};

} // namespace gharial::tools
