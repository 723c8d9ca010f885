#include "core/base/format.hpp"
#include "core/doctor/checks.hpp"

#include <sys/utsname.h>
#include <zlib.h>

namespace gharial::core {
namespace {

struct KernelOption {
    const char* name;
    Check::Result without;
    const char* gives;
};

constexpr KernelOption kernel_options[] = {
    {"CONFIG_PERF_EVENTS", Check::Result::failed, "samples and CPU counters"},
    {"CONFIG_PROC_FS", Check::Result::failed, "names, maps and system counters"},
    {"CONFIG_HIGH_RES_TIMERS", Check::Result::limited, "rates above the kernel's tick"},
    {"CONFIG_KALLSYMS", Check::Result::limited, "names of kernel functions"},
    {"CONFIG_TRACEPOINTS", Check::Result::limited, "kernel events"},
    {"CONFIG_FTRACE", Check::Result::limited, "tracefs"},
};

/// Compressed or not.
std::optional<std::string> read_config(const std::string& path) {
    constexpr std::size_t limit = std::size_t{16} << 20;
    gzFile file = ::gzopen(path.c_str(), "re");
    if (file == nullptr) {
        return std::nullopt;
    }
    std::string text = "\n";
    char piece[16384];
    for (int got = 0; text.size() < limit && (got = ::gzread(file, piece, sizeof piece)) > 0;) {
        text.append(piece, got);
    }
    const bool is_whole = ::gzclose(file) == Z_OK && text.find("CONFIG_") != std::string::npos;
    return is_whole ? std::optional(text) : std::nullopt;
}

std::vector<Check> check_config(const std::string& config, const std::string& path) {
    const auto is_set = [&](std::string_view name) {
        return config.find(formatted("\n{}=y", name)) != std::string::npos;
    };
    std::vector<KernelOption> wanted(std::begin(kernel_options), std::end(kernel_options));
    if (is_set("CONFIG_ARM64") || is_set("CONFIG_ARM")) {
        wanted.push_back({"CONFIG_HW_PERF_EVENTS", Check::Result::limited, "the CPU's hardware counters"});
    }
    std::vector<Check> checks;
    for (const KernelOption& option : wanted) {
        if (is_set(option.name)) {
            checks.push_back({option.name, Check::Result::passed, "set in " + path});
        } else {
            checks.push_back({option.name, option.without, formatted("not set in {}; it gives {}", path, option.gives),
                              formatted("build the kernel with {}=y", option.name)});
        }
    }
    return checks;
}

} // namespace

std::vector<Check> check_kernel_options(const std::string& root) {
    utsname system{};
    ::uname(&system);
    for (const std::string& path : {std::string("/proc/config.gz"), formatted("/boot/config-{}", system.release)}) {
        if (const auto config = read_config(root + path)) {
            return check_config(*config, path);
        }
    }
    return {{"kernel options", Check::Result::limited, "neither /proc/config.gz nor /boot has a readable configuration",
             "modprobe configs, or build the kernel with CONFIG_IKCONFIG_PROC=y"}};
}

} // namespace gharial::core
