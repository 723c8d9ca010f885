#include "core/apc/documents.hpp"

#include "core/apc/format.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <ctime>

namespace gharial::core {
namespace {

using XmlAttributes = std::initializer_list<std::pair<const char*, std::string>>;

/// An attribute with no value is left out.
pugi::xml_node add_element(pugi::xml_node parent, const char* name, XmlAttributes attributes = {}) {
    pugi::xml_node element = parent.append_child(name);
    for (const auto& [attribute, value] : attributes) {
        if (!value.empty()) {
            element.append_attribute(attribute) = printable(value).c_str();
        }
    }
    return element;
}

std::string text_of(const pugi::xml_document& document) {
    struct Collector : pugi::xml_writer {
        void write(const void* data, std::size_t size) override { text.append(static_cast<const char*>(data), size); }
        std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    } collector;
    document.save(collector, "  ", pugi::format_indent | pugi::format_no_declaration);
    return std::move(collector.text);
}

std::uint32_t largest_cpu_id(const Topology& topology) {
    constexpr std::uint32_t unknown = 0xfffff;
    std::optional<std::uint32_t> largest;
    for (const Cpu& cpu : topology.cpus) {
        largest = std::max(largest, cpu.id);
    }
    return largest.value_or(unknown);
}

} // namespace

std::string captured_xml(const CaptureInfo& info) {
    const Topology& topology = info.machine.topology;
    pugi::xml_document document;
    const pugi::xml_node root = add_element(document.root(), "captured",
                                            {{"version", "1"},
                                             {"backtrace_processing", info.has_call_stacks ? "perf" : "none"},
                                             {"type", "Perf"},
                                             {"protocol", std::to_string(apc::protocol_version)},
                                             {"product", std::to_string(apc::product_version)},
                                             {"product_tag", "gharial " GHARIAL_VERSION},
                                             {"created", std::to_string(std::time(nullptr))}});
    add_element(root, "target",
                {{"sample_rate", std::to_string(info.sample_rate)},
                 {"name", topology.board.empty() ? "unknown" : topology.board},
                 {"cores", std::to_string(topology.cpus.size())},
                 {"cpuid", formatted("{:#x}", largest_cpu_id(topology))},
                 {"local_capture", "yes"},
                 {"os", "linux"}});
    const pugi::xml_node counters = add_element(root, "counters");
    for (const CapturedCounter& counter : info.counters) {
        if (counter.key != 0) {
            add_element(counters, "counter",
                        {{"key", formatted("{:#x}", counter.key)},
                         {"type", counter.name},
                         {"event", counter.event_code ? formatted("{:#x}", *counter.event_code) : ""},
                         {"count", counter.sample_period != 0 ? std::to_string(counter.sample_period) : ""}});
        }
    }
    return text_of(document);
}

std::string counters_xml(const CaptureInfo& info) {
    pugi::xml_document document;
    const pugi::xml_node root = add_element(document.root(), "counters", {{"supports-multiple-ebs", "yes"}});
    for (const std::string& name : info.offered_counters) {
        add_element(root, "counter", {{"name", name}});
    }
    std::map<std::string, std::size_t> cluster_ids;
    for (const std::string& cluster : info.machine.distinct_clusters()) {
        add_element(root, "cluster", {{"id", std::to_string(cluster_ids.size())}, {"name", cluster}});
        cluster_ids.emplace(cluster, cluster_ids.size());
    }
    for (const Cpu& cpu : info.machine.topology.cpus) {
        if (const auto cluster = cluster_ids.find(info.machine.clusters[cpu.number]); cluster != cluster_ids.end()) {
            add_element(root, "cpu",
                        {{"id", std::to_string(cpu.number)}, {"cluster", std::to_string(cluster->second)}});
        }
    }
    return text_of(document);
}

} // namespace gharial::core
