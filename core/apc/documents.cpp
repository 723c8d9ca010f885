#include "core/apc/documents.hpp"

#include "core/apc/format.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/xml.hpp"

#include <unistd.h>

#include <algorithm>
#include <ctime>

namespace gharial::core {
namespace {

using XmlAttributes = std::vector<std::pair<std::string, std::string>>;

/// An attribute with no value is left out.
XmlElement element_of(std::string name, XmlAttributes attributes = {}) {
    std::erase_if(attributes, [](const auto& attribute) { return attribute.second.empty(); });
    for (auto& attribute : attributes) {
        attribute.second = printable(attribute.second);
    }
    return {.name = std::move(name), .attributes = std::move(attributes)};
}

XmlElement& add_element(XmlElement& parent, std::string name, XmlAttributes attributes = {}) {
    return parent.children.emplace_back(element_of(std::move(name), std::move(attributes)));
}

std::string yes_if(bool condition) {
    return condition ? "yes" : "";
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
    constexpr std::uint32_t normal_rate = 1009;
    constexpr std::uint32_t normal_gpu_rate = 2003;
    const Topology& topology = info.machine.topology;
    XmlElement root = element_of("captured", {{"version", "1"},
                                              {"backtrace_processing", info.has_call_stacks ? "perf" : "none"},
                                              {"type", "Perf"},
                                              {"protocol", std::to_string(apc::protocol_version)},
                                              {"product", std::to_string(apc::product_version)},
                                              {"product_tag", info.is_plain ? "main" : "gharial " GHARIAL_VERSION},
                                              {"created", info.is_local ? std::to_string(std::time(nullptr)) : ""}});
    if (!info.awaited_process.empty()) {
        add_element(root, "process", info.awaited_process);
    }
    add_element(
        root, "target",
        {{"sample_rate", std::to_string(info.sample_rate)},
         {"sample_rate_gpu", std::to_string(info.sample_rate == normal_rate ? normal_gpu_rate : info.sample_rate)},
         {"name", topology.board.empty() ? "unknown" : topology.board},
         {"cores", std::to_string(topology.cpus.size())},
         {"gpu_cores", "0"},
         {"gatord_src_md5sum", std::string(32, '0')}, // it is built from none of that source
         {"gatord_build_id", "gharial-" GHARIAL_VERSION},
         {"cpuid", formatted("{:#x}", largest_cpu_id(topology))},
         {"supports_live", yes_if(info.is_streaming && (info.is_plain || !info.is_local))},
         {"local_capture", yes_if(info.is_local)},
         {"off_cpu_profiling", yes_if(info.has_off_cpu)},
         {"os", ::access("/system/build.prop", F_OK) == 0 ? "android" : "linux"}});
    XmlElement& counters = add_element(root, "counters");
    for (const CapturedCounter& counter : info.counters) {
        if (counter.key != 0) {
            add_element(counters, "counter",
                        {{"key", formatted("{:#x}", counter.key)},
                         {"type", counter.name},
                         {"event", counter.event_code ? formatted("{:#x}", *counter.event_code) : ""},
                         {"count", counter.sample_period != 0 ? std::to_string(counter.sample_period) : ""}});
        }
    }
    if (!info.templates.empty()) {
        XmlElement& templates = add_element(root, "templates");
        for (const XmlAttributes& attributes : info.templates) {
            add_element(templates, "template", attributes);
        }
    }
    return write_xml(root);
}

std::string counters_xml(const CaptureInfo& info) {
    XmlElement root = element_of("counters", {{"supports-multiple-ebs", "yes"}});
    for (const std::string& name : info.offered_counters) {
        add_element(root, "counter", {{"name", name}});
    }
    if (info.events_xml.find("<spe ") != std::string::npos) {
        const XmlElement events = parse_xml(info.events_xml, "events.xml");
        for (const XmlElement& element : events.children) {
            if (element.name == "spe") {
                add_element(root, "spe", {{"id", element.value("id")}});
            }
        }
    }
    if (!info.warnings.empty()) {
        add_element(root, "setup_warnings").text = printable(join(info.warnings, "|")) + "|";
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
    return write_xml(root);
}

std::string configuration_xml(const CaptureInfo& info) {
    XmlElement root = element_of("configurations", {{"revision", "3"}});
    for (const CapturedCounter& counter : info.counters) {
        if (counter.key != 0) {
            add_element(root, "configuration",
                        {{"counter", counter.name},
                         {"event", counter.event_code ? formatted("{:#x}", *counter.event_code) : ""}});
        }
    }
    return write_xml(root);
}

} // namespace gharial::core
