#include "core/record/awaited_process.hpp"

#include "core/base/files.hpp"

#include <gharial/parse.hpp>

#include <unistd.h>

namespace gharial::core {
namespace {

bool is_awaited(const AwaitedProcess& awaited, const std::optional<std::string>& file, const std::string& folder) {
    const std::string words = read_kernel_file(folder + "/cmdline").value_or("");
    const std::string program = words.substr(0, words.find('\0'));
    if (program == awaited.name || program.empty() || awaited.is_package) {
        return program == awaited.name;
    }
    if (program.substr(program.rfind('/') + 1) == awaited.name) {
        return true;
    }
    // Another user's `exe` cannot be read.
    return file && (real_path(folder + "/exe") == file || (program.starts_with('/') && real_path(program) == file));
}

} // namespace

std::vector<int> find_processes(const AwaitedProcess& awaited) {
    const auto file = real_path(awaited.name);
    std::vector<int> pids;
    for (const std::string& name : names_in("/proc").value_or(std::vector<std::string>())) {
        const auto pid = to_integer(name);
        if (pid && *pid != ::getpid() && is_awaited(awaited, file, "/proc/" + name)) {
            pids.push_back(static_cast<int>(*pid));
        }
    }
    return pids;
}

} // namespace gharial::core
