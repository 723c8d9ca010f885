#include "tools/remote/agent_file.hpp"

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/host/discovery.hpp"
#include "core/input/words.hpp"
#include "tools/capture/regular_file.hpp"
#include "tools/symbols/elf_file.hpp"

namespace gharial::tools {
namespace {

using core::formatted;

struct AgentKind {
    std::string_view uname_prefix;
    std::string_view name;
    std::uint16_t machine;
    std::uint16_t other_machine; ///< that such a kernel may run too
};

const AgentKind* agent_kind_for(std::string_view machine) {
    static constexpr AgentKind kinds[] = {{"aarch64", "arm64", EM_AARCH64, EM_ARM},
                                          {"arm64", "arm64", EM_AARCH64, EM_ARM},
                                          {"armv7", "armhf", EM_ARM, EM_ARM},
                                          {"armv8", "armhf", EM_ARM, EM_AARCH64},
                                          {"x86_64", "x86_64", EM_X86_64, EM_386}};
    const auto* kind = std::find_if(std::begin(kinds), std::end(kinds),
                                    [&](const AgentKind& one) { return machine.starts_with(one.uname_prefix); });
    return kind != std::end(kinds) ? kind : nullptr;
}

void check_given_agent(const std::string& path, const AgentKind* kind, const std::string& machine) {
    const auto file = ElfFile::open(RegularFile(path).path());
    if (!file || file->section(".interp") != nullptr) {
        throw core::Error(formatted("--agent {} is not a static program; give a gharial-static", path));
    }
    if (kind != nullptr && file->machine() != kind->machine && file->machine() != kind->other_machine) {
        throw core::Error(formatted("--agent {} is not built for the target, which is {}", path, machine));
    }
}

} // namespace

std::string choose_agent(const std::optional<std::string>& given, const std::string& machine) {
    const AgentKind* kind = agent_kind_for(machine);
    if (given) {
        check_given_agent(*given, kind, machine);
        return *given;
    }
    if (kind == nullptr) {
        throw core::Error(formatted("gharial has no agent for the target, which is {}; build gharial-static with its "
                                    "toolchain, and give it with --agent",
                                    core::in_quotes(machine)));
    }
    const auto here = core::Installation::of_this_program();
    const std::string installed = formatted("{}/agents/{}/gharial", here.lib_directory, kind->name);
    std::vector<std::string> places{installed, here.bin_directory + "/gharial-static"};
    // Only from a build folder: beside an installed copy, another user may have made that path.
    const std::string build = core::parent_of(here.bin_directory);
    const std::string checkout = core::parent_of(build);
    if (::access((build + "/CMakeCache.txt").c_str(), F_OK) == 0 &&
        ::access((checkout + "/CMakePresets.json").c_str(), F_OK) == 0) {
        places.push_back(formatted("{}/build-{}/bin/gharial-static", checkout, kind->name));
    }
    for (const std::string& place : places) {
        if (const auto file = ElfFile::open(place); file && file->machine() == kind->machine) {
            return place;
        }
    }
    throw core::Error(formatted("there is no static agent for {} here. Build one with `./dev build {}static`, and give "
                                "it with --agent or install it as {}",
                                kind->name, kind->machine == EM_X86_64 ? "" : formatted("{}-", kind->name), installed));
}

std::string isolate_beside(const std::string& agent) {
    const std::string folder = core::parent_of(agent);
    for (const char* name : {"/gharial-isolate", "/../lib/gharial/gharial-isolate"}) {
        if (::access((folder + name).c_str(), R_OK) == 0) {
            return folder + name;
        }
    }
    throw core::Error(formatted("--plugin-dir needs a gharial-isolate for the target, and there is none in {0} or in "
                                "{0}/../lib/gharial",
                                folder));
}

} // namespace gharial::tools
