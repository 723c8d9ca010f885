// What describes hardware: the tables that users drop in, and PMUs' terms.

#include "plugins/mali/tables.hpp"
#include "tests/fuzz/input.hpp"
#include "tests/fuzz/target.hpp"

#include <gharial/pmu/tables.hpp>
#include <gharial/pmu/terms.hpp>

#include <gharial/parse.hpp>

namespace gharial::fuzz {
namespace {

/// A line of terms, and then a line for the format of each of three.
bool run_pmu_terms(std::string_view input) {
    const std::string_view terms = take_line(input);
    pmu::Interface interface;
    for (const char* name : {"event", "node", "flag"}) {
        if (const auto field = pmu::to_field(take_line(input))) {
            interface.formats[name] = *field;
        }
    }
    interface.events = {{.name = "reads", .terms = "event=0x2,node=?"}};
    try {
        pmu::encode_terms(interface, pmu::parse_terms(terms));
        return true;
    } catch (const pmu::Error&) {
        return false;
    }
}

/// A table, and then perhaps gatord's pmus.xml.
bool run_pmu_tables(std::string_view input) {
    pmu::Tables tables;
    try {
        tables.add(take_part(input), "table.xml");
        if (!input.empty()) {
            tables.add_gatord_pmus(input, "pmus.xml");
        }
    } catch (const pmu::Error&) {
        return false;
    }
    for (const auto& core : tables.cores) {
        core->events();
        require(tables.core_by_id(core->id) != nullptr, "a core is found by its id");
    }
    tables.uncore_for("acme_l3c0", "1");
    return true;
}

bool run_mali_tables(std::string_view input) {
    mali::Tables tables;
    try {
        tables.add(input, "table.mali");
    } catch (const std::runtime_error&) {
        return false;
    }
    for (const auto& [name, layout] : tables.layouts) {
        for (const mali::HardwareCounter& counter : layout) {
            require(counter.index < mali::most_block_values && counter.shift < 64, "a counter lies in its block");
        }
    }
    return true;
}

} // namespace

std::vector<Target> table_targets() {
    return {{"pmu_terms", run_pmu_terms}, {"pmu_tables", run_pmu_tables}, {"mali_tables", run_mali_tables}};
}

} // namespace gharial::fuzz
