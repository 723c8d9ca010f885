#include "tools/diff/function_match.hpp"

#include <algorithm>
#include <tuple>

namespace gharial::tools {
namespace {

/// Two builds may lie in different folders.
std::string file_of(const Function& function) {
    return function.in_kernel ? "kernel" : function.binary.substr(function.binary.rfind('/') + 1);
}

bool has_no_name(const Function& function) {
    return function.name == function.binary || function.name == "[" + file_of(function) + "]";
}

/// Compilers mark their copies of a function with suffixes that change from build to build.
std::string source_name(const std::string& name) {
    std::size_t end = name.size();
    for (const std::string_view mark : {".constprop.", ".isra.", ".part.", ".lto_priv.", ".llvm.", ".cold."}) {
        end = std::min(end, name.find(mark));
    }
    const std::string_view rest = std::string_view(name).substr(0, end);
    constexpr std::string_view cold = ".cold";
    const std::size_t size = rest.size() - (rest.ends_with(cold) ? cold.size() : 0);
    return size == 0 ? name : name.substr(0, size);
}

std::vector<FunctionId> functions_in(const StackProfile& profile) {
    const Catalog& catalog = *profile.catalog;
    std::vector<bool> used(catalog.functions.size());
    for (const StackProfile::Entry& entry : profile.entries) {
        for (const FrameId frame : catalog.stacks[entry.stack].frames) {
            used[catalog.frames[frame].function] = true;
        }
    }
    std::vector<FunctionId> functions;
    for (FunctionId id = 0; id < used.size(); ++id) {
        if (used[id]) {
            functions.push_back(id);
        }
    }
    return functions;
}

/// What one capture can name in one file.
struct Naming {
    SymbolSource source = SymbolSource::full;
    std::string unnamed; ///< the function that stands for code without a name, if any ran
    std::set<std::string> names;
};

std::map<std::string, Naming> namings_in(const StackProfile& profile, const std::vector<FunctionId>& functions) {
    std::map<std::string, Naming> by_file;
    for (const FunctionId id : functions) {
        const Function& function = profile.catalog->functions[id];
        Naming& naming = by_file[file_of(function)];
        if (has_no_name(function)) {
            naming.unnamed = function.name;
        } else if (!function.inlined) {
            naming.names.insert(source_name(function.name));
        }
        if (const auto known = profile.report.symbol_sources.find(function.binary);
            known != profile.report.symbol_sources.end()) {
            naming.source = std::min(naming.source, known->second);
        }
    }
    if (const auto kernel = by_file.find("kernel"); kernel != by_file.end() && kernel->second.names.empty()) {
        kernel->second.source = SymbolSource::none;
    }
    return by_file;
}

std::map<std::string, MergedBinary> binaries_to_merge(const Both<std::map<std::string, Naming>>& namings) {
    std::map<std::string, MergedBinary> merged;
    for (const auto& [file, a] : namings[0]) {
        const auto b = namings[1].find(file);
        if (b == namings[1].end() || a.source == b->second.source) {
            continue;
        }
        const std::size_t side = a.source < b->second.source ? 0 : 1;
        const Naming& poorer = side == 0 ? a : b->second;
        const Naming& richer = side == 0 ? b->second : a;
        if (!poorer.unnamed.empty() && !richer.names.empty()) {
            MergedBinary& binary = merged[file] = {poorer.unnamed, side, richer.names};
            binary.functions.insert(poorer.names.begin(), poorer.names.end());
        }
    }
    return merged;
}

} // namespace

FunctionMatch match_functions(const Both<StackProfile>& profiles) {
    const Both<std::vector<FunctionId>> used{functions_in(profiles[0]), functions_in(profiles[1])};
    const auto merged = binaries_to_merge({namings_in(profiles[0], used[0]), namings_in(profiles[1], used[1])});
    const auto name_of = [&](const Function& function) {
        const auto whole = merged.find(file_of(function));
        return whole != merged.end() ? whole->second.name : source_name(function.name);
    };

    // A name alone is enough unless a capture has it in two files, so a binary may be renamed.
    std::map<std::string, Both<std::set<std::string>>> files_by_name;
    for (std::size_t side = 0; side < used.size(); ++side) {
        for (const FunctionId id : used[side]) {
            if (const Function& function = profiles[side].catalog->functions[id]; !function.inlined) {
                files_by_name[name_of(function)][side].insert(file_of(function));
            }
        }
    }

    FunctionMatch match;
    std::map<std::tuple<std::string, bool, std::string>, std::size_t> places;
    for (std::size_t side = 0; side < used.size(); ++side) {
        match.entry_of[side].resize(profiles[side].catalog->functions.size());
        for (const FunctionId id : used[side]) {
            const Function& function = profiles[side].catalog->functions[id];
            if (function.inlined && merged.contains(file_of(function))) {
                continue;
            }
            const std::string name = name_of(function);
            const Both<std::set<std::string>>& files = files_by_name[name];
            const bool shares_name = files[0].size() > 1 || files[1].size() > 1;
            const auto [place, is_new] = places.try_emplace(
                {name, function.in_kernel, shares_name ? file_of(function) : ""}, match.entries.size());
            if (is_new) {
                match.entries.push_back({.name = name, .shares_name = shares_name});
            }
            match.entries[place->second].binary = function.binary;
            match.entry_of[side][id] = place->second;
        }
    }
    for (const auto& [file, binary] : merged) {
        match.merged.push_back(binary);
    }
    return match;
}

} // namespace gharial::tools
