#include "tools/symbols/jit_symbols.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/capture/regular_file.hpp"

namespace gharial::tools {
namespace {

void check_map_size(std::uint64_t size) {
    constexpr std::uint64_t largest_map = 256U << 20U;
    if (size > largest_map) {
        throw core::Error("its map is larger than " + core::byte_size_text(largest_map));
    }
}

} // namespace

std::string_view JitSymbols::find(std::int32_t pid, std::uint64_t address) {
    const auto [entry, is_new] = maps_.try_emplace(pid);
    if (is_new) {
        try {
            load(pid, entry->second);
        } catch (const core::Error& error) {
            warnings_.push_back(core::formatted("no JIT names for process {}: {}", pid, error.what()));
        }
    }
    return entry->second.map.find(address);
}

void JitSymbols::load(std::int32_t pid, Loaded& loaded) {
    loaded.kept = kept_.jit_map(pid);
    check_map_size(loaded.kept.size());
    if (loaded.kept.size() == 0) {
        loaded.copy = read_loose_map(pid);
    }
    loaded.map = JitMap(loaded.kept.size() != 0 ? loaded.kept.text() : loaded.copy);
    if (loaded.map.malformed_lines() != 0) {
        warnings_.push_back(core::formatted("{} malformed lines in the JIT map of process {} are skipped",
                                            loaded.map.malformed_lines(), pid));
    }
}

std::string JitSymbols::read_loose_map(std::int32_t pid) {
    const std::string path = core::formatted("{}/tmp/perf-{}.map", sysroot_, pid);
    if (::access(path.c_str(), F_OK) != 0) {
        return {};
    }
    const RegularFile file(path);
    check_map_size(file.size());
    std::string text(file.size(), '\0');
    text.resize(file.read(0, text));
    warnings_.push_back(core::formatted(
        "the capture has no JIT map for process {}, so its names are right only if {} is from the same run", pid,
        path));
    return text;
}

} // namespace gharial::tools
