#include "plugins/cpu_pmu/polled_level.hpp"

#include "plugins/cpu_pmu/machine.hpp"

#include <gharial/parse.hpp>

#include <utility>

namespace gharial::cpu {

PolledLevel::PolledLevel(const Host& host, Source source, int cpu) : host_(&host), source_(source) {
    if (source == Source::frequency) {
        files_.emplace_back(host, cpu_folder(cpu) + frequency_file);
        return;
    }
    while (File file{host, cpu_folder(cpu) + idle_time_file(files_.size())}) {
        files_.push_back(std::move(file));
    }
    idle_times_.resize(files_.size());
    read_idle_state();
}

std::optional<std::int64_t> PolledLevel::number_in(const File& file) {
    const auto number = file.read_all(text_, 64) == 0 ? to_integer(text_) : std::nullopt;
    return number && *number >= 0 && *number <= INT64_MAX / 1000 ? number : std::nullopt;
}

std::optional<std::int64_t> PolledLevel::read() {
    if (source_ != Source::frequency) {
        return read_idle_state();
    }
    // Drivers say 0 when they do not know.
    const std::int64_t kilohertz = number_in(files_.front()).value_or(0);
    return kilohertz != 0 ? std::optional(kilohertz * 1000) : std::nullopt;
}

std::optional<std::int64_t> PolledLevel::read_idle_state() {
    const std::uint64_t now = host_->now();
    auto running = static_cast<std::int64_t>((now - std::exchange(last_read_, now)) / 1000);
    std::int64_t longest = 0;
    std::size_t level = 0;
    for (std::size_t state = 0; state < files_.size(); ++state) {
        const auto total = number_in(files_[state]);
        if (!total) {
            return std::nullopt;
        }
        const std::int64_t stay = *total - std::exchange(idle_times_[state], *total);
        running -= stay;
        if (stay > longest) {
            longest = stay;
            level = state + 1;
        }
    }
    if (files_.empty()) {
        return std::nullopt;
    }
    return running > longest ? 0 : static_cast<std::int64_t>(level);
}

} // namespace gharial::cpu
