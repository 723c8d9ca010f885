#include "tools/barman/counter_writer.hpp"

#include "core/apc/format.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/xml.hpp"

#include <gharial/pmu/built_in.hpp>

#include <cstring>
#include <set>
#include <utility>

namespace gharial::tools::barman {
namespace {

struct Described {
    std::string counter, title, name, units, description;
    std::string value_class = "delta";
    double multiplier = 1;
    bool is_per_cpu = true;
};

/// Names them as `gharial record` does on the same core.
Described describe_event(const pmu::CoreEntry* known, const std::string& cluster, std::uint32_t code) {
    if (code == cycles_event) {
        return {cluster + "_ccnt", "Cycles", "CPU cycles", "cycles"};
    }
    for (const pmu::EventEntry& event : known != nullptr ? known->events() : std::vector<pmu::EventEntry>()) {
        if (event.code == code && !event.type) {
            return {cluster + '_' + event.name, event.title.empty() ? "PMU" : event.title, event.name, "",
                    event.description};
        }
    }
    return {core::formatted("{}_event_{:#x}", cluster, code), "PMU", core::formatted("event {:#x}", code)};
}

Described describe_series(const DumpHeader::Series& series) {
    const char* value_class = series.value_class == 1 ? "delta" : series.value_class == 2 ? "incident" : "absolute";
    return {series.chart + ": " + series.name,
            series.chart,
            series.name,
            series.units,
            series.description,
            value_class,
            series.multiplier,
            series.is_per_cpu};
}

/// Makes a capture's list of counters, in which no two have one name.
class CounterList {
public:
    explicit CounterList(core::CaptureInfo& info) : info_(info) {}

    std::uint32_t add(const Described& counter) {
        std::string name = counter.counter;
        for (int copy = 2; !names_.insert(core::lower_case(name)).second; ++copy) {
            name = core::formatted("{} #{}", counter.counter, copy);
        }
        std::vector<std::size_t>& places = info_.providers.front().counters;
        const auto number = static_cast<std::int32_t>(places.size());
        places.push_back(info_.counters.size());
        info_.counters.push_back({.name = name,
                                  .provider = 0,
                                  .key = apc::first_counter_key + 2 * number,
                                  .multiplier = counter.multiplier});
        info_.offered_counters.push_back(name);
        category_.children.push_back({.name = "event",
                                      .attributes = {{"counter", name},
                                                     {"title", counter.title},
                                                     {"name", counter.name},
                                                     {"units", counter.units},
                                                     {"description", counter.description},
                                                     {"class", counter.value_class},
                                                     {"multiplier", core::formatted("{}", counter.multiplier)},
                                                     {"per_cpu", counter.is_per_cpu ? "yes" : "no"}}});
        return number;
    }

    /// Cores of one kind share it, but two slots of one core do not.
    std::uint32_t add_shared(const Described& counter, std::ptrdiff_t copy) {
        const auto [entry, is_new] = shared_.try_emplace({counter.counter, copy});
        return is_new ? entry->second = add(counter) : entry->second;
    }

    void refuse(const std::string& name) {
        if (refused_.insert(name).second) {
            info_.counters.push_back(
                {.name = name, .provider = 0, .grant = apc::Grant::refused, .reason = "the core gave no value for it"});
        }
    }

    std::string events_xml() const { return core::write_xml({.name = "events", .children = {category_}}); }

private:
    core::CaptureInfo& info_;
    core::XmlElement category_{.name = "category", .attributes = {{"name", "barman"}}};
    std::set<std::string> names_;
    std::set<std::string> refused_;
    std::map<std::pair<std::string, std::ptrdiff_t>, std::uint32_t> shared_;
};

bool is_sample(const DumpRecord& record) {
    return record.kind == DumpRecord::Kind::sample || record.kind == DumpRecord::Kind::sample_with_pc;
}

/// For each core up to the last that was used, a bit for each slot that never had a value.
std::vector<std::uint64_t> silent_slots(const Dump& dump) {
    std::vector<std::uint64_t> seen(1);
    std::vector<std::uint64_t> silent(1);
    for (const DumpRecord& record : dump.records) {
        if (record.core != no_core && record.core >= silent.size()) {
            seen.resize(record.core + 1);
            silent.resize(record.core + 1);
        }
        TargetBytes totals(record.data, dump.header.encoding);
        for (std::size_t slot = 0; is_sample(record) && slot < dump.header.cores[record.core].events.size(); ++slot) {
            (totals.u64() != no_value ? seen : silent)[record.core] |= std::uint64_t{1} << slot;
        }
    }
    for (std::size_t number = 0; number < silent.size(); ++number) {
        silent[number] &= ~seen[number];
    }
    return silent;
}

/// Returns what the tables know of it.
const pmu::CoreEntry* add_core(std::uint32_t midr, const pmu::Tables& tables, core::Machine& machine) {
    const std::uint32_t id = (midr >> 24U) << 12U | (midr >> 4U & 0xfffU);
    const pmu::CoreEntry* known = tables.core_by_cpuid(id);
    machine.topology.cpus.push_back(
        {.number = static_cast<int>(machine.topology.cpus.size()), .id = id != 0 ? std::optional(id) : std::nullopt});
    const std::string fallback = id != 0 ? core::formatted("CPU_{:#x}", id) : "CPU";
    machine.core_names.push_back(known != nullptr ? known->name : fallback);
    machine.clusters.push_back(known != nullptr ? known->id : fallback);
    return known;
}

} // namespace

CounterWriter::CounterWriter(const Dump& dump, core::CaptureInfo& info) : header_(dump.header) {
    const pmu::Tables tables = pmu::load_built_in_tables(pmu::Family::arm);
    CounterList list(info);
    for (const std::uint64_t silent : silent_slots(dump)) {
        const DumpHeader::Core& entry = header_.cores[slots_.size()];
        const pmu::CoreEntry* known = add_core(entry.midr, tables, info.machine);
        std::vector<Slot>& slots = slots_.emplace_back();
        for (auto event = entry.events.begin(); event != entry.events.end(); ++event) {
            const Described counter = describe_event(known, info.machine.clusters.back(), *event);
            if ((silent >> slots.size() & 1U) != 0) {
                list.refuse(counter.counter);
                slots.emplace_back();
            } else {
                slots.push_back({list.add_shared(counter, std::count(entry.events.begin(), event, *event))});
            }
        }
    }
    first_series_ = static_cast<std::uint32_t>(info.providers.front().counters.size());
    for (const DumpHeader::Series& series : header_.series) {
        list.add(describe_series(series));
    }
    info.events_xml = list.events_xml();
}

void CounterWriter::add_value(std::uint32_t counter, std::uint32_t instance, std::optional<std::uint64_t> value) {
    gharial_value entry{.counter = counter, .instance = instance};
    entry.type = value ? GHARIAL_VALUE_INTEGER : GHARIAL_VALUE_MISSING;
    entry.as.integer = static_cast<std::int64_t>(value.value_or(0));
    const std::size_t end = batch_.size();
    batch_.resize(end + sizeof entry / sizeof(std::uint64_t));
    std::memcpy(&batch_[end], &entry, sizeof entry);
}

void CounterWriter::add_series_value(std::uint32_t series, std::uint32_t core, std::uint64_t value) {
    add_value(first_series_ + series, header_.series[series].is_per_cpu && core != no_core ? core : 0, value);
}

void CounterWriter::write(const DumpRecord& record, core::RecordSink& out) {
    batch_.assign(1, record.time);
    if (is_sample(record)) {
        TargetBytes in(record.data, header_.encoding);
        for (Slot& slot : slots_[record.core]) {
            const std::uint64_t total = in.u64();
            const std::uint64_t last = total != no_value ? std::exchange(slot.last_total, total) : 0;
            // The first total is only where the count begins.
            if (slot.counter && last != no_value) {
                add_value(*slot.counter, record.core,
                          total != no_value && total >= last ? std::optional(total - last) : std::nullopt);
            }
        }
        while (in.left() != 0) {
            const std::uint32_t series = in.u32();
            add_series_value(series, record.core, in.u64());
        }
    } else {
        add_series_value(record.id, record.core, record.value);
    }
    out.take(0, {core::RecordType::values, std::as_bytes(std::span(batch_))});
}

} // namespace gharial::tools::barman
