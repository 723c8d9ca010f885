#include "core/host/discovery.hpp"

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/provider/linked.hpp"

#include <sys/auxv.h>

#include <map>

namespace gharial::core {

Installation Installation::of_this_program() {
    auto program = real_path("/proc/self/exe");
    if (!program) {
        program = real_path(reinterpret_cast<const char*>(::getauxval(AT_EXECFN)));
    }
    if (!program) {
        throw system_failure("cannot find this program's own file", errno);
    }
    const std::string bin = parent_of(*program);
    const std::string prefix = parent_of(bin);
    return {*program, bin, (prefix == "/" ? "" : prefix) + "/lib/gharial"};
}

std::vector<ProviderFile> find_providers(const Installation& installation, const std::vector<std::string>& directories,
                                         Notes& notes) {
    constexpr std::string_view suffix = ".so";
    std::map<std::string, ProviderFile> by_name;
    const auto add = [&](const ProviderFile& file) {
        const auto [first, is_new] = by_name.emplace(lower_case(file.name), file);
        if (!is_new && real_path(first->second.path) != real_path(file.path)) {
            notes.add(formatted("{} is used in place of the {} in {}", first->second.path, file.name,
                                file.is_linked ? file.path : parent_of(file.path)));
        }
    };
    const auto search = [&](const std::string& directory, bool is_stock, bool is_expected) {
        const auto names = names_in(directory);
        if (!names && (is_expected || errno != ENOENT)) {
            notes.add(system_failure("cannot look for providers in " + directory, errno).what());
        }
        for (const std::string& name : names.value_or(std::vector<std::string>())) {
            if (!name.starts_with('.') && name.ends_with(suffix)) {
                add({name.substr(0, name.size() - suffix.size()), formatted("{}/{}", directory, name), is_stock});
            }
        }
    };
    for (const std::string& directory : directories) {
        search(directory, false, true);
    }
    search(installation.lib_directory + "/plugins", false, false);
    if (!is_static_program()) {
        search(installation.lib_directory + "/providers", true, false);
    }
    for (const LinkedProvider& linked : linked_providers()) {
        add({linked.name, installation.program, true, true});
    }

    std::vector<ProviderFile> files;
    files.reserve(by_name.size());
    for (auto& [name, file] : by_name) {
        files.push_back(std::move(file));
    }
    return files;
}

} // namespace gharial::core
