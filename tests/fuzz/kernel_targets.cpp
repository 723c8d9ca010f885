// What the kernel and its drivers say in /proc, /sys and tracefs.

#include "core/input/xml.hpp"
#include "plugins/cpu_pmu/mapping.hpp"
#include "plugins/cpu_pmu/tracepoints.hpp"
#include "plugins/ftrace/event.hpp"
#include "plugins/ftrace/page.hpp"
#include "plugins/mali/drm_fdinfo.hpp"
#include "tests/fuzz/scratch.hpp"
#include "tools/capture/trace_format.hpp"
#include "tools/trace/atrace.hpp"

#include <gharial/testing/fake_host.hpp>

#include <gharial/abi/ext/raw.h>
#include <gharial/topology.hpp>

#include <cmath>

extern "C" const gharial_provider* gharial_entry_hwmon();
extern "C" const gharial_provider* gharial_entry_system();

namespace gharial::fuzz {
namespace {

std::vector<std::string> counters_offered(const testing::Description& description) {
    std::vector<std::string> names;
    for (const testing::Document& document : description.events) {
        core::XmlElement events;
        try {
            events = core::parse_xml(document.xml, document.origin);
        } catch (const core::Error& error) {
            require(false, std::string("a provider's events are XML: ") + error.what());
        }
        for (const core::XmlElement& category : events.children) {
            for (const core::XmlElement& event : category.children) {
                if (event.find("counter") && !event.find("formula") &&
                    !description.withdrawn.contains(event.value("counter"))) {
                    names.push_back(event.value("counter"));
                }
            }
        }
    }
    return names;
}

/// Records all that a provider finds in a tree of files, and reads again after each further tree is laid over it.
bool records_tree(const gharial_provider* provider, std::string_view input) {
    const Scratch scratch;
    scratch.write_tree(input);
    testing::FakeHost host(provider, scratch.root());
    if (!host.load().is_ok()) {
        return false;
    }
    host.run_checks();
    const std::vector<std::string> counters = counters_offered(host.description());
    if (counters.empty() || !host.open(counters).is_ok()) {
        return false;
    }
    host.read();
    for (int round = 0; round < 3 && !input.empty(); ++round) {
        scratch.write_tree(input);
        host.advance(100'000'000);
        host.read();
    }
    host.close();
    for (const testing::Violation& violation : host.violations()) {
        require(false, "the provider keeps to the ABI: " + violation.what);
    }
    return !host.capture().readings.empty();
}

bool run_proc(std::string_view input) {
    return records_tree(gharial_entry_system(), input);
}

bool run_hwmon(std::string_view input) {
    return records_tree(gharial_entry_hwmon(), input);
}

bool run_topology(std::string_view input) {
    const Scratch scratch;
    scratch.write_tree(input);
    const Topology topology = read_topology(scratch.root());
    require(!topology.cpus.empty(), "there is a CPU");
    return topology.cpus.front().id.has_value();
}

bool run_number(std::string_view input) {
    const auto integer = to_integer(input, 0);
    require(!integer || to_integer(std::to_string(*integer)) == integer, "an integer survives being written");
    const auto real = to_real(input);
    require(!real || std::isfinite(*real), "a real number is finite");
    const bool is_unsigned = to_unsigned(input, 16).has_value();
    return to_cpu_list(input) || integer || real || is_unsigned;
}

bool run_maps_line(std::string_view input) {
    const cpu::Mapping mapping(1, input);
    mapping.by_address();
    mapping.by_path();
    return mapping.executable;
}

bool run_fdinfo(std::string_view input) {
    const mali::ClientUsage usage = mali::parse_fdinfo(input);
    for (const auto& [name, engine] : usage.engines) {
        require(engine.capacity != 0, "an engine's capacity can be divided by");
    }
    return usage.has_driver;
}

/// A format file, for each of its three readers, and then a record.
bool run_trace_format(std::string_view input) {
    const std::string text = take_part(input);
    ftrace::find_field(text, "common_pid");
    cpu::Tracepoint{1, text}.offset_of("common_pid");
    const auto format = tools::parse_trace_format(text);
    if (!format) {
        return false;
    }
    for (const tools::TraceField& field : format->fields) {
        field.integer_in(input);
        if (const auto bytes = field.bytes_in(input); bytes && !bytes->empty()) {
            require(bytes->data() >= input.data() && bytes->data() + bytes->size() <= input.data() + input.size(),
                    "a field lies in its record");
        }
    }
    return true;
}

/// header_page, and then a page.
bool run_trace_page(std::string_view input) {
    const auto layout = ftrace::PageLayout::from(take_part(input));
    if (!layout || layout->size() > GHARIAL_RAW_MAX_UNIT) {
        return false;
    }
    std::vector<char> page(layout->size());
    input.copy(page.data(), page.size());
    if (!layout->is_sound(page)) {
        return false;
    }
    layout->missed_before(page);
    std::vector<char> copy(page.size());
    std::uint64_t seen = 0;
    const bool is_whole = layout->rewrite(page, copy, -1000, [&](ftrace::Bytes) { return ++seen % 2 == 0; });
    require(!is_whole || layout->count_events(copy) == seen / 2, "a rewritten page holds the events that were kept");
    return is_whole;
}

bool run_atrace(std::string_view input) {
    return tools::parse_atrace(input).has_value();
}

} // namespace

std::vector<Target> kernel_targets() {
    return {{"proc", run_proc},
            {"hwmon", run_hwmon},
            {"topology", run_topology},
            {"number", run_number},
            {"maps_line", run_maps_line},
            {"fdinfo", run_fdinfo},
            {"trace_format", run_trace_format},
            {"trace_page", run_trace_page},
            {"atrace", run_atrace}};
}

} // namespace gharial::fuzz
