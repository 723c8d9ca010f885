#include "tools/symbols/symbolizer.hpp"

#include "tools/symbols/demangle.hpp"

namespace gharial::tools {
namespace {

Function unnamed_code_in(const std::string& path) {
    if (path.empty() || path == "//anon") {
        return {"[anon]", "[anon]"};
    }
    return {path.starts_with('[') ? path : "[" + path.substr(path.rfind('/') + 1) + "]", path};
}

} // namespace

const std::vector<FunctionId>& Symbolizer::frames_at(const CodeAddress& code) {
    return *frames_cache_.get(code, [&] { return &*frames_.insert(look_up_frames(code)).first; });
}

const SourceLine* Symbolizer::line_at(const CodeAddress& code) {
    return lines_cache_.get(code, [&]() -> const SourceLine* {
        const FileAddress place = locate(code);
        DebugInfo* debug = place.binary != nullptr ? place.binary->debug_info() : nullptr;
        const auto line = debug != nullptr ? debug->line_at(place.address) : std::nullopt;
        return line ? &*lines_.insert({line->file, line->number, frames_at(code).front()}).first : nullptr;
    });
}

FileAddress Symbolizer::locate(const CodeAddress& code) {
    if (code.space == CodeAddress::Space::kernel) {
        return image_.locate(code.address);
    }
    const Mapping* mapping = code.memory.find(code.address);
    return mapping != nullptr ? binaries_.locate(*mapping, code.address) : FileAddress{};
}

std::vector<FunctionId> Symbolizer::look_up_frames(const CodeAddress& code) {
    const FileAddress place = locate(code);
    const std::string_view symbol = place.binary != nullptr ? place.binary->symbol_at(place.address) : "";
    const FunctionId outer =
        code.space == CodeAddress::Space::kernel ? look_up_kernel(code.address, symbol) : look_up_process(code, symbol);
    std::vector<FunctionId> frames;
    if (DebugInfo* debug = inlined_frames_ && place.binary != nullptr ? place.binary->debug_info() : nullptr) {
        for (const std::string_view name : debug->inlined_at(place.address)) {
            const auto [entry, is_new] = by_inlined_name_.try_emplace(name.data());
            if (is_new) {
                entry->second = intern({demangled(name), functions_[outer].binary, true, functions_[outer].in_kernel});
            }
            frames.push_back(entry->second);
        }
    }
    frames.push_back(outer);
    return frames;
}

FunctionId Symbolizer::look_up_kernel(std::uint64_t address, std::string_view symbol) {
    saw_kernel_ = true;
    const KernelSymbols::Match match = symbol.empty() ? kernel_.find(address) : KernelSymbols::Match{.name = symbol};
    if (match.name.empty()) {
        return intern({.name = "[kernel]", .binary = "[kernel]", .in_kernel = true});
    }
    return for_symbol(match.name, match.module.empty() ? "[kernel]" : match.module, true);
}

FunctionId Symbolizer::look_up_process(const CodeAddress& code, std::string_view symbol) {
    const Mapping* mapping = code.memory.find(code.address);
    if (mapping == nullptr) {
        return intern({"[unknown]", "[unknown]"});
    }
    const std::string& path = binaries_.path_of(*mapping);
    if (!symbol.empty()) {
        return for_symbol(symbol, path, false);
    }
    if (!names_a_file(path) && path != "[vdso]") {
        if (const std::string_view name = jit_.find(code.pid, code.address); !name.empty()) {
            return for_symbol(name, "[jit]", false);
        }
    }
    return intern(unnamed_code_in(path));
}

// A symbol's text stays where it is, so its address stands for it.
FunctionId Symbolizer::for_symbol(std::string_view symbol, std::string_view binary, bool in_kernel) {
    const auto [entry, is_new] = by_symbol_.try_emplace(symbol.data());
    if (is_new) {
        entry->second = intern({.name = demangled(symbol), .binary = std::string(binary), .in_kernel = in_kernel});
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
    if (saw_kernel_ && kernel_.empty() && !image_.usable()) {
        lines.emplace_back(kernel_.hidden() ? "no kernel symbols: their addresses were hidden while recording; record "
                                              "as root, with kernel.kptr_restrict below 2"
                                            : "no kernel symbols: the capture holds none");
    }
    for (const std::vector<std::string>& more : {image_.warnings(), binaries_.warnings(), jit_.warnings()}) {
        lines.insert(lines.end(), more.begin(), more.end());
    }
    return lines;
}

} // namespace gharial::tools
