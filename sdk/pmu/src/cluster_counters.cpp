#include <gharial/events_xml.hpp>
#include <gharial/parse.hpp>
#include <gharial/pmu/cluster_counters.hpp>
#include <gharial/pmu/names.hpp>
#include <gharial/pmu/slots.hpp>

namespace gharial::pmu {
namespace {

std::string label_of(const Cluster& cluster) {
    return cluster.core.empty() ? cluster.id : cluster.core;
}

std::string title_of(const Cluster& cluster, const std::string& title) {
    return (title.empty() ? "Events" : title) + " (" + label_of(cluster) + ")";
}

void add_slot_category(EventsXml& xml, const Cluster& cluster) {
    xml.begin_category(
        label_of(cluster),
        {{"counter_set", cluster.id + "_cnt"}, {"per_cpu", "yes"}, {"supports_event_based_sampling", "yes"}});
    xml.add_event({{"counter", cluster.id + "_ccnt"},
                   {"event", to_hex(cluster.cycles.config[0] & ~cluster.slot_base.config[0])},
                   {"title", title_of(cluster, "Cycles")},
                   {"name", "CPU cycles"},
                   {"units", "cycles"},
                   {"default", "yes"},
                   {"total_bits", "64"},
                   {"description", "Clock cycles of the core"}});
    for (const Event& event : cluster.events) {
        if (event.code && event.lacking.empty()) {
            xml.add_event({{"event", to_hex(*event.code)},
                           {"title", title_of(cluster, event.title)},
                           {"name", event.name},
                           {"description", event.description}});
        }
    }
}

void add_named_category(EventsXml& xml, const Cluster& cluster) {
    xml.begin_category(label_of(cluster) + ": Events", {{"per_cpu", "yes"}, {"supports_event_based_sampling", "yes"}});
    for (const Event& event : cluster.events) {
        xml.add_event({{"counter", cluster.id + "_" + event.name},
                       {"event", event.code ? to_hex(*event.code) : ""},
                       {"title", title_of(cluster, event.title)},
                       {"name", event.name},
                       {"units", event.unit},
                       {"multiplier", event.scale},
                       {"total_bits", "64"},
                       {"description", event.description}});
    }
}

/// With the names that gatord's -M and -C give to sets of groups.
std::string groups_of(const Metric& metric) {
    const bool is_basic = ("," + metric.groups + ",").find(",basic,") != std::string::npos;
    return metric.groups + (metric.groups.empty() ? "" : ",") + (is_basic ? "workflow_topdown_basic," : "") +
           "workflow_all";
}

/// The packets that every SPE has, by the architecture's numbers.
std::string spe_element(const Cluster& cluster) {
    return "<spe id=\"" + cluster.spe_id + R"(" name="Statistical Profiling Extension">
<address index="0" name="PC" type="instruction" description="The sampled instruction"/>
<address index="1" name="Branch target" type="instruction" description="Where a branch went"/>
<address index="2" name="Virtual address" type="virtual" description="The data that was accessed"/>
<address index="3" name="Physical address" type="physical" description="The same data's place in memory"/>
<counter index="0" name="Total latency" type="latency" unit="cycles" description="From dispatch to completion"/>
<counter index="1" name="Issue latency" type="latency" unit="cycles" description="From dispatch to issue"/>
<counter index="2" name="Translation latency" type="latency" unit="cycles" description="Spent in the MMU"/>
<event bit="1" filter-bit="1" name="Retired" description="The operation completed"/>
<event bit="3" filter-bit="3" condition-bit="2" name="L1 data cache miss" description="It refilled the L1 data cache"/>
<event bit="5" filter-bit="5" condition-bit="4" name="TLB miss" description="It walked the page tables"/>
<event bit="6" name="Not taken" description="Its condition failed"/>
<event bit="7" filter-bit="7" name="Mispredicted" description="The branch was predicted wrongly"/>
<event bit="9" condition-bit="8" name="Last-level cache miss" description="It missed the last-level cache"/>
<event bit="10" name="Remote access" description="It reached another socket"/>
</spe>
)";
}

void add_metric_category(EventsXml& xml, const Cluster& cluster) {
    xml.begin_category(label_of(cluster) + ": Metrics", {{"per_cpu", "yes"}});
    for (const Metric& metric : cluster.metrics) {
        xml.add_event({{"counter", cluster.id + "_metric_" + metric.id},
                       {"formula", metric.formula},
                       {"metric_groups", groups_of(metric)},
                       {"title", title_of(cluster, metric.title)},
                       {"name", metric.name},
                       {"class", "absolute"},
                       {"display", "average"},
                       {"units", metric.units},
                       {"description", metric.description}});
    }
}

Encoding encode_event(const Event& event) {
    if (!event.lacking.empty()) {
        throw Error(event.lacking);
    }
    return event.encoding;
}

Encoding encode_code(const Cluster& cluster, std::uint64_t code) {
    for (const Event& event : cluster.events) {
        if (event.code == code) {
            return encode_event(event);
        }
    }
    if (cluster.is_generic) {
        throw Error(to_hex(code) + " is not one of perf's generic events; define a raw one with -E, pmu= and config=");
    }
    // Drivers drop the bits that do not fit, and would count another event.
    if (cluster.pmu && cluster.pmu->formats.contains("event")) {
        std::uint64_t known_bits = 0;
        for (const auto& format : cluster.pmu->formats) {
            known_bits |= format.second.word == 0 ? format.second.mask : 0;
        }
        if ((code & ~known_bits) != 0) {
            throw Error("the code " + to_hex(code) + " is too wide for " + cluster.pmu->device.name);
        }
    }
    Encoding encoding = cluster.slot_base;
    encoding.config[0] |= code;
    return encoding;
}

} // namespace

std::string events_xml(const Cluster& cluster) {
    EventsXml xml;
    add_slot_category(xml, cluster);
    add_named_category(xml, cluster);
    add_metric_category(xml, cluster);
    std::string text = with_counter_set(xml, cluster.id, cluster.counters);
    return cluster.spe ? text.insert(text.rfind("</events>"), spe_element(cluster)) : text;
}

std::vector<Withdrawal> lacking_counters(const Cluster& cluster) {
    std::vector<Withdrawal> lacking;
    for (const Event& event : cluster.events) {
        if (!event.lacking.empty()) {
            lacking.push_back({cluster.id + "_" + event.name, event.lacking});
        }
    }
    return lacking;
}

std::vector<std::string> counter_names(const Cluster& cluster) {
    std::vector<std::string> names{cluster.id + "_ccnt"};
    for (int slot = 0; slot < cluster.counters; ++slot) {
        names.push_back(cluster.id + "_cnt" + std::to_string(slot));
    }
    for (const Event& event : cluster.events) {
        names.push_back(cluster.id + "_" + event.name);
    }
    return names;
}

std::optional<Encoding> encode_counter(const Cluster& cluster, std::string_view counter,
                                       std::optional<std::uint64_t> code) {
    if (!same_name(counter.substr(0, cluster.id.size() + 1), cluster.id + "_")) {
        return std::nullopt;
    }
    const std::string_view suffix = counter.substr(cluster.id.size() + 1);
    if (same_name(suffix, "ccnt")) {
        return cluster.cycles;
    }
    if (is_slot(suffix)) {
        if (!code) {
            throw Error("a slot needs an event code");
        }
        return encode_code(cluster, *code);
    }
    for (const Event& event : cluster.events) {
        if (same_name(event.name, suffix)) {
            // A -E file may have given it another code.
            return code && code != event.code ? encode_code(cluster, *code) : encode_event(event);
        }
    }
    return std::nullopt;
}

} // namespace gharial::pmu
