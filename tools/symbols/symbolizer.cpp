#include "tools/symbols/symbolizer.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/symbols/demangle.hpp"
#include "tools/symbols/elf_file.hpp"

namespace gharial::tools {
namespace {

constexpr unsigned cache_bits = 16;

// No process has this view: one without a space has no mappings.
constexpr MemoryView kernel_memory{.space = nullptr, .mapping_count = 1};

bool names_a_file(std::string_view path) {
    return path.starts_with('/') && !path.starts_with("//") && !path.starts_with("/memfd:") &&
           !path.starts_with("/dev/zero") && !path.starts_with("/anon_hugepage") && !path.starts_with("/SYSV");
}

Function unnamed_code_in(const std::string& path) {
    if (path.empty() || path == "//anon") {
        return {"[anon]", "[anon]"};
    }
    return {path.starts_with('[') ? path : "[" + path.substr(path.rfind('/') + 1) + "]", path};
}

} // namespace

Symbolizer::Symbolizer(const Processes& processes, KernelSymbols& kernel, SymbolPaths paths, const Target& target)
    : processes_(processes), kernel_(kernel), finder_(std::move(paths), target), page_size_(target.page_size),
      cache_(std::size_t{1} << cache_bits) {}

// A fixed size: wrong stacks hold any number of distinct addresses.
Symbolizer::Cached& Symbolizer::cache_entry(MemoryView memory, std::uint64_t address) {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const std::uint64_t view = (reinterpret_cast<std::uintptr_t>(memory.space) + memory.mapping_count) * golden_ratio;
    Cached& entry = cache_[((view + address) * golden_ratio) >> (64 - cache_bits)];
    if (entry.address != address || entry.memory != memory) {
        entry = {.memory = memory, .address = address};
    }
    return entry;
}

FunctionId Symbolizer::in_kernel(std::uint64_t address) {
    Cached& entry = cache_entry(kernel_memory, address);
    if (!std::exchange(entry.valid, true)) {
        entry.function = look_up_kernel(address);
    }
    return entry.function;
}

FunctionId Symbolizer::in_process(MemoryView memory, std::uint64_t address) {
    Cached& entry = cache_entry(memory, address);
    if (!std::exchange(entry.valid, true)) {
        entry.function = look_up_process(memory, address);
    }
    return entry.function;
}

FunctionId Symbolizer::unknown() {
    return intern({"[unknown]", "[unknown]"});
}

FunctionId Symbolizer::look_up_kernel(std::uint64_t address) {
    saw_kernel_ = true;
    const KernelSymbols::Match match = kernel_.find(address);
    if (match.name.empty()) {
        return intern({"[kernel]", "[kernel]"});
    }
    return for_symbol(match.name, match.module.empty() ? "[kernel]" : match.module);
}

FunctionId Symbolizer::look_up_process(MemoryView memory, std::uint64_t address) {
    const Mapping* mapping = memory.find(address);
    if (mapping == nullptr) {
        return unknown();
    }
    const std::string& path = processes_.files()[mapping->file].path;
    const std::string_view symbol = binary_of(*mapping).symbol_at(*mapping, address);
    return symbol.empty() ? intern(unnamed_code_in(path)) : for_symbol(symbol, path);
}

const Binary& Symbolizer::binary_of(const Mapping& mapping) {
    const MappedFile& file = processes_.files()[mapping.file];
    // 32-bit and 64-bit processes have different files under this one name.
    const bool is_vdso = file.path == "[vdso]";
    const bool is_64_bit = is_vdso && mapping.start > std::numeric_limits<std::uint32_t>::max();
    std::unique_ptr<Binary>& binary = binaries_[{mapping.file, is_64_bit}];
    if (binary) {
        return *binary;
    }
    BinaryFinder::Found found;
    if (is_vdso) {
        found = finder_.find_vdso(file, is_64_bit);
    } else if (names_a_file(file.path)) {
        found = finder_.find(file);
        if (!found.problem.empty()) {
            problems_.emplace(file.path, found.problem);
        } else if (file.build_id.empty() && !(found.code ? found.code : found.debug)->build_id().empty()) {
            unchecked_.push_back(file.path);
        }
    }
    binary = std::make_unique<Binary>(found, page_size_);
    return *binary;
}

// A symbol's text stays where it is, so its address stands for it.
FunctionId Symbolizer::for_symbol(std::string_view symbol, std::string_view binary) {
    const auto [entry, is_new] = by_symbol_.try_emplace(symbol.data());
    if (is_new) {
        entry->second = intern({demangled(symbol), std::string(binary)});
    }
    return entry->second;
}

FunctionId Symbolizer::intern(Function function) {
    const auto [entry, is_new] = by_name_.try_emplace(function, static_cast<FunctionId>(functions_.size()));
    if (is_new) {
        functions_.push_back(std::move(function));
    }
    return entry->second;
}

std::vector<std::string> Symbolizer::warnings() const {
    std::vector<std::string> lines;
    if (saw_kernel_ && kernel_.empty()) {
        lines.emplace_back(kernel_.hidden() ? "no kernel symbols: their addresses were hidden while recording; record "
                                              "as root, with kernel.kptr_restrict below 2"
                                            : "no kernel symbols: the capture holds none");
    }
    for (const auto& [path, problem] : problems_) {
        lines.push_back(core::formatted("no symbols for {}: {}; try --sysroot or --debug-dir", path, problem));
    }
    if (!unchecked_.empty()) {
        lines.push_back("the capture has no build id for these files, so their symbols are right only if they have "
                        "not changed: " +
                        core::join(unchecked_, ", "));
    }
    return lines;
}

} // namespace gharial::tools
