#include "plugins/system/parts.hpp"

#include <limits>

namespace gharial::system {
namespace {

struct MemoryCounter {
    const char* name;
    std::string_view key;
    std::string_view less = {}; ///< a key whose value is subtracted
};

constexpr MemoryCounter memory_counters[] = {{"Linux_meminfo_memused2", "MemTotal:", "MemFree:"},
                                             {"Linux_meminfo_memfree", "MemFree:"},
                                             {"Linux_meminfo_memavailable", "MemAvailable:"},
                                             {"Linux_meminfo_bufferram", "Buffers:"},
                                             {"Linux_meminfo_cached", "Cached:"},
                                             {"Linux_meminfo_slab", "Slab:"},
                                             {"Linux_meminfo_anon", "AnonPages:"},
                                             {"Linux_meminfo_shmem", "Shmem:"},
                                             {"Linux_meminfo_dirty", "Dirty:"},
                                             {"Linux_meminfo_swapused", "SwapTotal:", "SwapFree:"}};

std::optional<std::int64_t> bytes_in(std::string_view meminfo, const MemoryCounter& counter) {
    constexpr std::int64_t kibibyte = 1024;
    const auto whole = number_after(meminfo, counter.key);
    const auto less = counter.less.empty() ? 0 : number_after(meminfo, counter.less);
    if (!whole || !less || *less < 0 || *less > *whole ||
        *whole > std::numeric_limits<std::int64_t>::max() / kibibyte) {
        return std::nullopt;
    }
    return (*whole - *less) * kibibyte;
}

class Memory : public FileFigures {
public:
    explicit Memory(const Host& services) : FileFigures(services, "/proc/meminfo", mount_proc) {}

private:
    std::vector<std::string> counter_names() const override {
        std::vector<std::string> names;
        for (const MemoryCounter& counter : memory_counters) {
            names.emplace_back(counter.name);
        }
        return names;
    }

    void describe_more(std::string_view text, EventsXml& /*found*/) override {
        for (const MemoryCounter& counter : memory_counters) {
            if (!bytes_in(text, counter)) {
                host.withdraw(counter.name, "this kernel's /proc/meminfo does not give it");
            }
        }
    }

    void parse(std::string_view text, Output& output) override {
        for (std::size_t index = 0; index < chosen.size(); ++index) {
            if (chosen[index]) {
                output.integer(chosen[index], bytes_in(text, memory_counters[index]));
            }
        }
    }
};

} // namespace

std::unique_ptr<Figures> memory_figures(const Host& host) {
    return std::make_unique<Memory>(host);
}

} // namespace gharial::system
