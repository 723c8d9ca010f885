#include "plugins/system/parts.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace gharial::system {
namespace {

/// In the order of the counters, after which comes the usage.
enum CpuState : std::size_t { in_user, in_system, in_irq, in_iowait, in_steal, in_idle, cpu_state_count };
using Ticks = std::array<std::int64_t, cpu_state_count>;

std::optional<Ticks> ticks_in(std::string_view columns) {
    // Guest time, which follows, is counted in user time already.
    constexpr CpuState states[] = {in_user, in_user, in_system, in_idle, in_iowait, in_irq, in_irq, in_steal};
    constexpr std::uint64_t most_ticks = std::uint64_t{1} << 39;
    Ticks ticks{};
    for (const CpuState state : states) {
        const auto number = to_unsigned(take_word(columns));
        if (!number || *number > most_ticks) {
            return std::nullopt;
        }
        ticks[state] += static_cast<std::int64_t>(*number);
    }
    return ticks;
}

class CpuUse : public FileFigures {
public:
    explicit CpuUse(const Host& services) : FileFigures(services, "/proc/stat", mount_proc) {}

private:
    struct CpuHistory {
        Ticks ticks{};
        std::uint64_t last_round = 0;
    };

    std::vector<std::string> counter_names() const override {
        return {"Linux_cpu_time_user",  "Linux_cpu_time_system", "Linux_cpu_time_irq", "Linux_cpu_time_iowait",
                "Linux_cpu_time_steal", "Linux_cpu_time_idle",   "Linux_cpu_usage"};
    }

    void prepare(Choices& /*choices*/) override { cpus_.clear(); }

    void parse(std::string_view text, Output& output) override {
        if (!text.starts_with("cpu")) {
            for (const auto& [number, cpu] : cpus_) {
                put_gaps(number, output);
            }
            return;
        }
        ++round_;
        while (text.starts_with("cpu")) {
            std::string_view line = take_line(text);
            const auto number = to_unsigned(take_word(line).substr(3));
            if (!number || *number >= GHARIAL_ALL / 2) {
                continue;
            }
            if (const std::optional<Ticks> ticks = ticks_in(line)) {
                advance(*number, *ticks, output);
            } else {
                put_gaps(*number, output);
            }
        }
    }

    void advance(std::uint32_t number, const Ticks& now, Output& output) {
        const auto [entry, is_new] = cpus_.try_emplace(number);
        CpuHistory& cpu = entry->second;
        // An offline CPU is not listed, and its idle time jumps when it returns.
        if (is_new || cpu.last_round + 1 != round_) {
            cpu = {now, round_};
            return;
        }
        cpu.last_round = round_;

        Ticks spent{};
        for (std::size_t state = 0; state < cpu_state_count; ++state) {
            // The kernel sometimes moves time back from iowait to idle.
            spent[state] = std::max<std::int64_t>(now[state] - cpu.ticks[state], 0);
            cpu.ticks[state] += spent[state];
            output.integer(chosen[state], ticks_to_nanoseconds(spent[state]), number);
        }
        // A poll that is shorter than the kernel's tick may have nothing to take a share of.
        if (const std::int64_t all = std::accumulate(spent.begin(), spent.end(), std::int64_t{0}); all > 0) {
            const std::int64_t busy = spent[in_user] + spent[in_system] + spent[in_irq];
            output.real(chosen[cpu_state_count], 100.0 * static_cast<double>(busy) / static_cast<double>(all), number);
        }
    }

    void put_gaps(std::uint32_t number, Output& output) const {
        for (const Chosen counter : chosen) {
            output.integer(counter, std::nullopt, number);
        }
    }

    std::map<std::uint32_t, CpuHistory> cpus_;
    std::uint64_t round_ = 0;
};

} // namespace

std::unique_ptr<Figures> cpu_figures(const Host& host) {
    return std::make_unique<CpuUse>(host);
}

} // namespace gharial::system
