#include "tests/faulty/made_up_pmus.hpp"

#include <gharial/parse.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace gharial::faulty {

MadeUpPmus::MadeUpPmus(std::string_view text, const std::string& log) : log_(log) {
    while (!text.empty()) {
        Pmu& pmu = pmus_.emplace_back(
            Pmu{{"type", -1}, {"cpu", -1}, {"counters", 64}, {"held", 0}, {"running", 1000}, {"aux", 0}});
        for (std::string_view terms = trim(take_until(text, ';')); !terms.empty();) {
            std::string_view term = take_word(terms);
            const auto setting = pmu.find(take_until(term, '='));
            const auto number = to_integer(term);
            if (setting == pmu.end() || !number) {
                throw std::invalid_argument("GHARIAL_PMUS: see tests/faulty/made_up_pmus.hpp");
            }
            setting->second = *number;
        }
    }
}

const MadeUpPmus::Pmu* MadeUpPmus::pmu_of(const perf_event_attr& attr) const {
    const auto found =
        std::find_if(pmus_.begin(), pmus_.end(), [&](const Pmu& pmu) { return pmu.at("type") == attr.type; });
    return found != pmus_.end() ? &*found : nullptr;
}

int MadeUpPmus::refusal_of(const perf_event_attr& attr, int cpu, int group_fd) {
    const Pmu* pmu = pmu_of(attr);
    if (pmu == nullptr) {
        return 0;
    }
    if (pmu->at("cpu") >= 0 && cpu >= 0 && cpu != pmu->at("cpu")) {
        return ENOENT;
    }
    const std::lock_guard lock(mutex_);
    const auto is_in_group = [&](const auto& each) { return each.second.leader == group_fd && each.second.pmu == pmu; };
    return std::count_if(events_.begin(), events_.end(), is_in_group) >= pmu->at("counters") ? EINVAL : 0;
}

void MadeUpPmus::substitute(perf_event_attr& attr) const {
    if (const Pmu* pmu = pmu_of(attr)) {
        attr.size = PERF_ATTR_SIZE_VER5;
        attr.type = PERF_TYPE_SOFTWARE;
        attr.config = pmu->at("aux") != 0 ? PERF_COUNT_SW_DUMMY : PERF_COUNT_SW_PAGE_FAULTS;
    }
}

void MadeUpPmus::note_open(int fd, const perf_event_attr& attr, int cpu, int group_fd) {
    const std::lock_guard lock(mutex_);
    const Pmu* pmu = pmu_of(attr);
    const int leader = group_fd >= 0 ? group_fd : fd;
    events_.insert_or_assign(fd, Event{pmu, cpu, leader, attr.read_format, attr.pinned != 0});
    if (pmu == nullptr) {
        return;
    }
    constexpr std::size_t config3_offset = 128;
    std::uint64_t config3 = 0;
    if (attr.size > config3_offset) {
        std::memcpy(&config3, reinterpret_cast<const char*>(&attr) + config3_offset, sizeof config3);
    }
    const std::pair<const char*, std::uint64_t> fields[] = {
        {"type", attr.type},       {"config", attr.config}, {"config1", attr.config1},
        {"config2", attr.config2}, {"config3", config3},    {"period", attr.sample_period},
        {"inherit", attr.inherit}, {"pinned", attr.pinned}, {"leader", leader}};
    log_ << R"({"cpu": )" << cpu;
    for (const auto& [name, value] : fields) {
        log_ << ", \"" << name << "\": " << value;
    }
    log_ << "}\n" << std::flush;
}

void MadeUpPmus::note_close(int fd) {
    const std::lock_guard lock(mutex_);
    events_.erase(fd);
}

void MadeUpPmus::note_ring(int fd, void* address) {
    const std::lock_guard lock(mutex_);
    if (const auto found = events_.find(fd); found != events_.end()) {
        rings_[found->second.cpu] = static_cast<perf_event_mmap_page*>(address);
    }
}

bool MadeUpPmus::lacks_room(int leader) const {
    std::int64_t needed = 0;
    for (const auto& [fd, event] : events_) {
        if (event.leader == leader && event.pmu != nullptr &&
            ++needed > event.pmu->at("counters") - event.pmu->at("held")) {
            return true;
        }
    }
    return false;
}

bool MadeUpPmus::is_evicted(int fd) {
    const std::lock_guard lock(mutex_);
    const auto found = events_.find(fd);
    return found != events_.end() && found->second.is_pinned && lacks_room(fd);
}

void MadeUpPmus::adjust_reading(int fd, std::span<std::uint64_t> words) {
    const std::lock_guard lock(mutex_);
    const auto found = events_.find(fd);
    constexpr std::uint64_t times = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    if (found == events_.end() || found->second.pmu == nullptr || words.empty()) {
        return;
    }
    const std::uint64_t share = lacks_room(found->second.leader) ? 0 : found->second.pmu->at("running");
    words[0] = words[0] * share / 1000;
    if ((found->second.read_format & times) == times) {
        words[2] = words[2] * share / 1000;
    }
}

std::optional<int> MadeUpPmus::map_aux(int fd, std::uint64_t offset, std::uint64_t size, void** address) {
    const std::lock_guard lock(mutex_);
    const auto found = events_.find(fd);
    if (found == events_.end() || found->second.pmu == nullptr || offset == 0) {
        return std::nullopt;
    }
    perf_event_mmap_page& control = *rings_.at(found->second.cpu);
    if (control.aux_offset != offset || control.aux_size != size || offset < control.data_offset + control.data_size) {
        return -EINVAL;
    }
    *address = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (*address == MAP_FAILED) {
        return -ENOMEM;
    }
    control.aux_head = std::min<std::uint64_t>(found->second.pmu->at("aux"), size);
    for (std::size_t index = 0; index < control.aux_head; ++index) {
        static_cast<std::uint8_t*>(*address)[index] = static_cast<std::uint8_t>(index % 251);
    }
    return 0;
}

} // namespace gharial::faulty
