#pragma once

#include "tools/barman/target_bytes.hpp"

#include <optional>
#include <string>
#include <vector>

namespace gharial::tools::barman {

enum class Store : std::uint32_t { user_supplied, linear, circular, stm, user_streaming, itm };

constexpr std::uint32_t cycles_event = UINT32_MAX;

/// Its texts are printable.
struct DumpHeader {
    struct Core {
        std::uint32_t midr = 0; ///< 0 if it never took a sample
        std::vector<std::uint32_t> events;
    };

    struct Task {
        std::uint32_t id = 0;
        std::string name;
    };

    struct Map {
        std::uint32_t task = 0;
        std::uint64_t base = 0, length = 0, offset = 0;
        std::string name;
    };

    struct Series {
        std::string chart, name, units, description;
        double multiplier = 1;
        std::uint8_t value_class = 0;
        bool is_per_cpu = false;
    };

    Encoding encoding;
    std::uint32_t version = 0;
    std::uint32_t length = 0;
    Store store = Store::linear;
    std::string target_name;
    std::uint64_t last_time = 0; ///< lost records included; 0 if it is not kept
    std::uint32_t sample_rate = 0;
    bool has_tasks = false;
    bool is_cortex_m = false;
    std::uint64_t time_base = 0, time_multiplier = 1, time_divisor = 1, date_ns = 0;
    std::vector<Core> cores;
    std::vector<Task> tasks;
    std::vector<Map> maps;
    std::vector<Series> series;
    std::uint64_t capacity = 0, write_offset = 0, read_offset = 0;

    bool is_in_ram() const { return store == Store::linear || store == Store::circular; }
    long double ns_between(std::uint64_t from, std::uint64_t to) const;
};

/// Where the next magic number is, in either size and byte order; npos if there is none.
std::size_t find_magic(std::string_view bytes, std::size_t from);
bool starts_with_magic(std::string_view bytes);

/// `bytes` start with the magic number. Throws an Error that says what is wrong.
DumpHeader parse_header(std::string_view bytes);

} // namespace gharial::tools::barman
