#include "tools/barman/dump_header.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/barman/config.hpp"

#include <bit>
#include <cmath>

namespace gharial::tools::barman {
namespace {

std::optional<Encoding> encoding_of(std::string_view bytes) {
    const std::string_view magic = bytes.substr(0, 8);
    if (magic == "BARMAN64" || magic == "BARMAN32") {
        return Encoding{magic[6] == '6' ? 8U : 4U, true};
    }
    if (magic == "46NAMRAB" || magic == "23NAMRAB") {
        return Encoding{magic[1] == '6' ? 8U : 4U, false};
    }
    return std::nullopt;
}

/// The sizes of the tables.
struct Limits {
    std::uint64_t cores, tasks, maps, counters, strings, series;
};

/// The part after the strings.
class TableReader {
public:
    TableReader(TargetBytes& in, std::string_view strings, const Limits& limits, DumpHeader& header)
        : in_(in), strings_(strings), limits_(limits), header_(header) {}

    std::string text_at(std::uint32_t offset) const {
        const std::string_view rest = strings_.substr(std::min<std::size_t>(offset, strings_.size()), 255);
        return core::printable(rest.substr(0, rest.find('\0')));
    }

    void read_cores() {
        for (std::uint64_t left = limits_.cores; left > 0 && !in_.ran_out(); --left) {
            DumpHeader::Core& entry = header_.cores.emplace_back();
            in_.u64();
            entry.midr = in_.u32();
            in_.take(header_.encoding.word + 4);
            const std::uint32_t used = count(limits_.counters, "counters of a core");
            TargetBytes events(in_.take(4 * limits_.counters), header_.encoding);
            while (entry.events.size() < used) {
                entry.events.push_back(events.u32());
            }
        }
    }

    void read_tasks() {
        const std::uint32_t used = limits_.tasks != 0 ? count(limits_.tasks, "tasks") : 0;
        TargetBytes table(in_.take(16 * limits_.tasks), header_.encoding);
        while (header_.tasks.size() < used && table.left() != 0) {
            table.u64();
            header_.tasks.push_back({table.u32(), text_at(table.u32())});
        }
    }

    void read_maps() {
        const std::uint32_t used = limits_.maps != 0 ? count(limits_.maps, "maps") : 0;
        const std::uint64_t size = (header_.has_tasks ? 12 : 0) + 3 * header_.encoding.word + 4;
        TargetBytes table(in_.take(size * limits_.maps), header_.encoding);
        while (header_.maps.size() < used && table.left() != 0) {
            table.take(header_.has_tasks ? 8 : 0);
            header_.maps.push_back(
                {header_.has_tasks ? table.u32() : 0, table.word(), table.word(), table.word(), text_at(table.u32())});
        }
    }

    void read_series() {
        std::vector<std::pair<std::string, std::uint8_t>> charts;
        for (std::uint32_t left = limits_.series != 0 ? in_.u32() : 0; left > 0 && !in_.ran_out(); --left) {
            std::string name = text_at(in_.u32());
            in_.take(2);
            charts.emplace_back(std::move(name), in_.u8());
        }
        for (std::uint64_t left = limits_.series; left > 0 && !in_.ran_out(); --left) {
            const std::uint32_t chart = in_.u32();
            if (chart >= charts.size()) {
                throw core::Error(
                    core::formatted("its header is damaged: a series is in chart {} of {}", chart, charts.size()));
            }
            DumpHeader::Series series{charts[chart].first, text_at(in_.u32()), text_at(in_.u32()), text_at(in_.u32())};
            in_.u32(); // the colour
            const auto multiplier = std::bit_cast<double>(in_.u64());
            series.multiplier = std::isnormal(multiplier) ? multiplier : 1;
            series.value_class = in_.u8();
            series.is_per_cpu = (charts[chart].second & per_cpu_chart) != 0;
            in_.take(2);
            header_.series.push_back(std::move(series));
        }
    }

private:
    std::uint32_t count(std::uint64_t most, std::string_view what) {
        const std::uint32_t used = in_.u32();
        if (used > most) {
            throw core::Error(
                core::formatted("its header is damaged: it has {} {}, and room for {}", used, what, most));
        }
        return used;
    }

    TargetBytes& in_;
    std::string_view strings_;
    const Limits& limits_;
    DumpHeader& header_;
};

void check_fixed_part(const DumpHeader& header, const Limits& limits) {
    if (header.store > Store::itm) {
        throw core::Error(core::formatted("its header is damaged: there is no data store {}",
                                          static_cast<std::uint32_t>(header.store)));
    }
    if (limits.cores == 0 || limits.cores > 4096 || limits.counters > 64 || limits.series > 16384) {
        throw core::Error(core::formatted("its header is damaged: it has {} cores of {} counters, and {} series",
                                          limits.cores, limits.counters, limits.series));
    }
    if (header.time_multiplier == 0 || header.time_divisor == 0) {
        throw core::Error(core::formatted("its clock's ratio is {}/{}; give barman_initialize the ns in a tick",
                                          header.time_multiplier, header.time_divisor));
    }
}

} // namespace

long double DumpHeader::ns_between(std::uint64_t from, std::uint64_t to) const {
    const long double ticks = to >= from ? static_cast<long double>(to - from) : -static_cast<long double>(from - to);
    return ticks * time_multiplier / time_divisor;
}

bool starts_with_magic(std::string_view bytes) {
    return encoding_of(bytes).has_value();
}

std::size_t find_magic(std::string_view bytes, std::size_t from) {
    // Every form has it as its fourth or fifth letter.
    for (std::size_t at = bytes.find('M', from); at != std::string_view::npos; at = bytes.find('M', at + 1)) {
        for (const std::size_t before : {4, 3}) {
            if (at >= from + before && starts_with_magic(bytes.substr(at - before))) {
                return at - before;
            }
        }
    }
    return std::string_view::npos;
}

DumpHeader parse_header(std::string_view bytes) {
    constexpr std::size_t store_part = 40;
    constexpr std::uint64_t counters_of_cortex_m = 6;
    DumpHeader header{.encoding = encoding_of(bytes).value_or(Encoding{})};
    TargetBytes start(bytes.substr(8), header.encoding);
    header.version = start.u32();
    header.length = start.u32();
    if (!start.ran_out() && (header.version < 1 || header.version > 3)) {
        throw core::Error(core::formatted("its protocol version is {}, and only 1 to 3 are known", header.version));
    }
    if (start.ran_out() || header.length > bytes.size()) {
        throw core::Error(
            core::formatted("it ends within its header, after {} bytes; dump the whole buffer", bytes.size()));
    }

    TargetBytes in(bytes.substr(0, header.length), header.encoding);
    in.take(16);
    header.store = static_cast<Store>(in.u32());
    const std::uint32_t name = in.u32();
    header.last_time = in.u64();
    header.sample_rate = in.u32();
    const Limits limits{in.u32(), in.u32(), in.u32(), in.u32(), in.u32(), in.u32()};
    header.has_tasks = limits.tasks != 0;
    header.is_cortex_m = limits.counters == counters_of_cortex_m;
    for (std::uint64_t* field : {&header.time_base, &header.time_multiplier, &header.time_divisor, &header.date_ns}) {
        *field = in.u64();
    }
    in.u32(); // how many bytes of the strings are used
    check_fixed_part(header, limits);

    TableReader tables(in, in.take(limits.strings), limits, header);
    header.target_name = tables.text_at(name);
    tables.read_cores();
    tables.read_tasks();
    tables.read_maps();
    tables.read_series();
    // Old 32-bit compilers align the store's part only to 4, and so leave out its padding.
    const std::size_t end = header.length - in.left();
    const bool is_unpadded = header.encoding.word == 4 && (end + 3) / 4 * 4 + store_part - 4 == header.length;
    if (in.ran_out() || (!is_unpadded && (end + 7) / 8 * 8 + store_part != header.length)) {
        throw core::Error(
            core::formatted("its header is damaged: its tables do not fit its length, {} bytes", header.length));
    }
    in.take(in.left() - (is_unpadded ? store_part - 4 : store_part));
    header.capacity = in.u64() / header.encoding.word * header.encoding.word;
    header.write_offset = in.u64();
    header.read_offset = in.u64();
    return header;
}

} // namespace gharial::tools::barman
