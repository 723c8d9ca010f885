#include "plugins/system/devices.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace gharial::system {
namespace {

/// A device's name may hold almost anything, and counters' names are compared without letter case.
std::string unused_stem(std::string_view device, std::set<std::string>& taken) {
    std::string plain;
    std::string folded;
    for (const char letter : device) {
        const bool is_upper = letter >= 'A' && letter <= 'Z';
        const bool is_plain = is_upper || (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
        plain += is_plain || letter == '-' || letter == '.' ? letter : '_';
        folded += is_upper ? static_cast<char>(letter - 'A' + 'a') : plain.back();
    }
    std::string suffix;
    for (int number = 2; !taken.insert(folded + suffix).second; ++number) {
        suffix = "_" + std::to_string(number);
    }
    return plain + suffix;
}

} // namespace

DeviceFigures::Names DeviceFigures::listed() const {
    Names names;
    for (const auto& [name, device] : devices_) {
        if (device.now) {
            names.emplace_back(name);
        }
    }
    return names;
}

void DeviceFigures::describe_more(std::string_view text, EventsXml& found) {
    const Naming names = naming();
    std::set<std::string> stems;
    while (!text.empty()) {
        const std::optional<Line> line = parse_line(take_line(text));
        if (!line) {
            continue;
        }
        if (described_.empty()) {
            found.begin_category(names.category);
        }
        const std::string stem = unused_stem(line->device, stems);
        described_.emplace_back(line->device, std::string(names.prefix) + stem);
        for (std::size_t direction = 0; direction < names.suffixes.size(); ++direction) {
            found.add_event({{"counter", described_.back().second + std::string(names.suffixes[direction])},
                             {"title", std::string(names.title) + ": " + stem},
                             {"name", names.labels[direction]},
                             {"description", "Bytes through " + std::string(line->device) + " alone"},
                             {"class", "delta"},
                             {"units", "B"}});
        }
    }
}

void DeviceFigures::prepare(Choices& choices) {
    const Naming names = naming();
    devices_.clear();
    has_baseline_ = false;
    for (const auto& [device, stem] : described_) {
        for (std::size_t direction = 0; direction < names.suffixes.size(); ++direction) {
            if (const Chosen counter = choices.take(stem + std::string(names.suffixes[direction]))) {
                devices_[device].own[direction] = counter;
            }
        }
    }
}

void DeviceFigures::parse(std::string_view text, Output& output) {
    bool any = false;
    while (!text.empty()) {
        if (const std::optional<Line> line = parse_line(take_line(text))) {
            auto entry = devices_.find(line->device);
            if (entry == devices_.end()) {
                entry = devices_.emplace(line->device, Device{}).first;
            }
            entry->second.now = line->totals;
            any = true;
        }
    }
    if (!any) {
        put_gaps(output);
        return;
    }

    Totals sums{};
    for (auto& [name, device] : devices_) {
        advance(name, device, sums, output);
    }
    for (std::size_t figure = 0; has_baseline_ && figure < sums.size(); ++figure) {
        output.integer(chosen[figure], sums[figure]);
    }
    has_baseline_ = true;

    for (auto& [name, device] : devices_) {
        device.before = std::exchange(device.now, std::nullopt);
    }
    std::erase_if(devices_, [](const auto& entry) {
        return !entry.second.before && !entry.second.own[0] && !entry.second.own[1];
    });
}

void DeviceFigures::advance(const std::string& name, Device& device, Totals& sums, Output& output) const {
    // If any total went down, it is a new device under an old name, or a 32-bit kernel's total has wrapped.
    const bool continues =
        device.before && device.now &&
        std::equal(device.before->begin(), device.before->end(), device.now->begin(), std::less_equal<>());
    if (!continues) {
        device.in_sums.reset();
        if (has_baseline_) {
            output.integer(device.own[0], std::nullopt);
            output.integer(device.own[1], std::nullopt);
        }
        return;
    }
    if (!device.in_sums && device.now != device.before) {
        device.in_sums = !is_counted_elsewhere(name, listed());
    }
    for (std::size_t figure = 0; figure < sums.size(); ++figure) {
        const std::uint64_t increase = (*device.now)[figure] - (*device.before)[figure];
        sums[figure] += device.in_sums.value_or(false) ? increase : 0;
        if (figure < device.own.size()) {
            output.integer(device.own[figure], increase);
        }
    }
}

void DeviceFigures::put_gaps(Output& output) const {
    for (const Chosen counter : chosen) {
        output.integer(counter, std::nullopt);
    }
    for (const auto& [name, device] : devices_) {
        output.integer(device.own[0], std::nullopt);
        output.integer(device.own[1], std::nullopt);
    }
}

} // namespace gharial::system
