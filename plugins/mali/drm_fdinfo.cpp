#include "plugins/mali/drm_fdinfo.hpp"

#include <gharial/parse.hpp>

namespace gharial::mali {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
    const bool has_it = text.size() > prefix.size() && text.starts_with(prefix);
    text.remove_prefix(has_it ? prefix.size() : 0);
    return has_it;
}

std::optional<std::uint64_t> bytes_in(std::uint64_t number, std::string_view unit) {
    const unsigned shift = unit == "KiB" ? 10 : unit == "MiB" ? 20 : 0;
    if ((shift == 0 && !unit.empty()) || number > std::uint64_t{INT64_MAX} >> shift) {
        return std::nullopt;
    }
    return number << shift;
}

double hertz_in(std::uint64_t number, std::string_view unit) {
    const double scale = unit.empty() || unit == "Hz" ? 1 : unit == "KHz" ? 1e3 : unit == "MHz" ? 1e6 : 0;
    return static_cast<double>(number) * scale;
}

void add_memory(std::string_view key, std::optional<std::uint64_t> bytes, ClientUsage& usage) {
    std::string_view kind = take_until(key, '-');
    kind = kind == "memory" ? "resident" : kind; // its older name
    for (std::size_t i = 0; bytes && !key.empty() && i < memory_kinds.size(); ++i) {
        if (kind == memory_kinds[i]) {
            usage.regions[std::string(key)][i] = bytes;
        }
    }
}

/// The order matters, since some prefixes begin with others.
void add_number(std::string_view key, std::uint64_t number, std::string_view unit, ClientUsage& usage) {
    if (key == "client-id") {
        usage.id = number;
    } else if (take_prefix(key, "engine-capacity-")) {
        usage.engines[std::string(key)].capacity = number != 0 ? number : 1;
    } else if (take_prefix(key, "engine-")) {
        if (unit == "ns") {
            usage.engines[std::string(key)].busy_ns = number;
        }
    } else if (take_prefix(key, "cycles-")) {
        usage.engines[std::string(key)].busy_cycles = number;
    } else if (take_prefix(key, "total-cycles-")) {
        usage.engines[std::string(key)].all_cycles = number;
    } else if (take_prefix(key, "maxfreq-")) {
        usage.engines[std::string(key)].highest_hertz = hertz_in(number, unit);
    } else {
        add_memory(key, bytes_in(number, unit), usage);
    }
}

} // namespace

ClientUsage parse_fdinfo(std::string_view text) {
    ClientUsage usage;
    std::string_view driver;
    while (!text.empty()) {
        std::string_view value = take_line(text);
        std::string_view key = take_until(value, ':');
        if (key == "drm-driver") {
            usage.has_driver = true;
            driver = trim(value);
            continue;
        }
        if (key == "drm-pdev") {
            usage.pci_slot = trim(value);
            continue;
        }
        const auto number = to_unsigned(take_word(value));
        if (!number || *number > INT64_MAX) {
            continue;
        }
        if (take_prefix(key, "drm-")) {
            add_number(key, *number, trim(value), usage);
        } else if (take_until(key, '-') == driver && key.ends_with("-memory")) {
            // What the driver allocates for the client, such as Panthor's tiler heaps, is in no standard key.
            add_memory(std::string(take_until(key, '-')) + "-internal", bytes_in(*number, trim(value)), usage);
        }
    }
    // A driver that counts nothing may still describe its engines.
    std::erase_if(usage.engines, [](const auto& named) { return !named.second.busy_ns && !named.second.busy_cycles; });
    return usage;
}

} // namespace gharial::mali
