#include "plugins/cpu_pmu/hardware.hpp"

#include "plugins/cpu_pmu/machine.hpp"

#include <gharial/events_xml.hpp>
#include <gharial/perf/event.hpp>
#include <gharial/pmu/cluster_counters.hpp>
#include <gharial/pmu/custom.hpp>
#include <gharial/pmu/names.hpp>
#include <gharial/pmu/tables.hpp>

#include <algorithm>

namespace gharial::cpu {
namespace {

/// A counter that each cluster has, and that the kernel keeps.
struct KernelCounter {
    const char* suffix;
    Source source;
    const char* tracepoint;
    const char* title;
    const char* name;
    const char* units;
    const char* description;
};

constexpr KernelCounter kernel_counters[] = {
    {"_freq", Source::frequency, "power/cpu_frequency", "Clock", "Frequency", "Hz", "The core's clock frequency"},
    {"_idle", Source::idle_state, "power/cpu_idle", "Idle", "State", "",
     "0 while the core runs, else 1 more than the number of its idle state"},
    {"_irq", Source::event, "irq/irq_handler_exit", "Interrupts", "IRQ", "", "Interrupts from devices"},
    {"_softirq", Source::event, "irq/softirq_exit", "Interrupts", "SoftIRQ", "", "Runs of deferred interrupt work"},
    {"_switch", Source::event, switch_tracepoint, "Scheduler", "Switch", "", "Switches from one task to another"}};

void add_activity(EventsXml& xml, const std::string& counter, const char* name, const char* color) {
    xml.add_event({{"counter", counter},
                   {"title", "CPU Activity"},
                   {"name", name},
                   {"class", "activity"},
                   {"derived", "yes"},
                   {"rendering_type", "bar"},
                   {"average_selection", "yes"},
                   {"average_cores", "yes"},
                   {"percentage", "yes"},
                   {"multiplier", "0.0001"},
                   {"color", color},
                   {"description", "The share of time in this mode, which Streamline works out from the schedule"}});
}

bool any_cpu_has(const Host& host, const pmu::Cluster& cluster, const std::string& file) {
    return std::any_of(cluster.cpus.begin(), cluster.cpus.end(),
                       [&](int cpu) { return File(host, cpu_folder(cpu) + file, O_PATH).error() == 0; });
}

/// Returns 0 if it opens on any of the cluster's CPUs, else an errno value.
int try_cycles(const Host& host, const pmu::Cluster& cluster, const perf_event_attr& attr, const Access& access) {
    int error = ENODEV;
    // ENODEV is for a CPU that is offline, which takes only a task's events.
    for (auto cpu = cluster.cpus.begin(); access.system_wide == 0 && error == ENODEV && cpu != cluster.cpus.end();
         ++cpu) {
        error = perf::Event(host, attr, perf::every_task, *cpu).error();
    }
    return error != ENODEV ? error : perf::Event(host, attr, perf::this_thread, cluster.cpus.front()).error();
}

} // namespace

Hardware::Hardware(const Host& host)
    : host_(host), devices_(pmu::list_devices(host)),
      clusters_(pmu::find_clusters(host, devices_, pmu::chosen_tables(host))), tracefs_(host) {
    if (const auto counters = static_cast<int>(host.integer_option("pmu_counters"))) {
        for (pmu::Cluster& cluster : clusters_) {
            cluster.counters = counters;
        }
    }
}

void Hardware::describe(const Access& access) const {
    for (const pmu::Cluster& cluster : clusters_) {
        for (const int cpu : cluster.cpus) {
            host_.cpus(&gharial_host_cpus::name_cpu, cpu, cluster.core.c_str(), cluster.id.c_str());
        }
        host_.add_events("the PMU tables for " + cluster.id, pmu::events_xml(cluster));
        describe_kernel_counters(cluster, access);
        if (access.own_processes == 0) {
            withdraw_pmu_counters(cluster, access);
        }
    }
}

void Hardware::withdraw_pmu_counters(const pmu::Cluster& cluster, const Access& access) const {
    perf_event_attr attr = perf::make_counting_attr(0, 0);
    cluster.cycles.apply_to(attr);
    // Some PMUs cannot tell the kernel from user space, and refuse to be asked.
    attr.exclude_kernel = access.kernel != 0;
    const int error = try_with_or_without_guests(attr, [&] { return try_cycles(host_, cluster, attr, access); });
    if (error == 0) {
        for (const pmu::Withdrawal& lacking : pmu::lacking_counters(cluster)) {
            host_.withdraw(lacking.counter, lacking.reason);
        }
        return;
    }
    const std::string reason =
        cluster.pmu
            ? "the PMU " + cluster.pmu->device.name + " does not count even cycles: " + explain_event_error(attr, error)
            : "the kernel has no PMU for these cores (" + error_text(error) + "); " + missing_pmu_fix;
    for (const std::string& name : pmu::counter_names(cluster)) {
        host_.withdraw(name, reason);
    }
}

void Hardware::describe_kernel_counters(const pmu::Cluster& cluster, const Access& access) const {
    const std::string label = cluster.core.empty() ? cluster.id : cluster.core;
    EventsXml xml;
    xml.begin_category(label + ": Kernel", {{"per_cpu", "yes"}});
    for (const KernelCounter& counter : kernel_counters) {
        const bool is_event = counter.source == Source::event;
        xml.add_event({{"counter", cluster.id + counter.suffix},
                       {"title", counter.title + (" (" + label + ")")},
                       {"name", counter.name},
                       {"class", is_event ? "delta" : "absolute"},
                       {"display", is_event ? "" : "maximum"},
                       {"supports_event_based_sampling", is_event ? "yes" : ""},
                       {"units", counter.units},
                       {"description", counter.description}});
    }
    add_activity(xml, cluster.id + "_user", "User", "0x0040a860");
    add_activity(xml, cluster.id + "_system", "System", "0x00d05848");
    host_.add_events("the kernel's counters for " + cluster.id, xml.text());

    for (const KernelCounter& counter : kernel_counters) {
        const std::string name = cluster.id + counter.suffix;
        if (counter.source == Source::frequency) {
            if (!any_cpu_has(host_, cluster, frequency_file)) {
                host_.withdraw(name, "these cores have no cpufreq driver");
            }
        } else if (counter.source == Source::idle_state && any_cpu_has(host_, cluster, idle_time_file(0))) {
            continue;
        } else if (!tracefs_ || !File(host_, tracefs_.path() + "/events/" + counter.tracepoint, O_PATH)) {
            host_.withdraw(name, explain_missing_tracepoint(tracefs_, counter.tracepoint));
        } else if (access.own_processes == 0 && access.kernel != 0) {
            host_.withdraw(name, "it is counted in the kernel: " +
                                     explain_refusal(host_, Privilege::kernel, access.kernel).text());
        }
    }
}

Status Hardware::adopt(const Attributes& attributes) const {
    const pmu::Custom custom = pmu::resolve_custom(host_, devices_, attributes);
    if (custom.is_uncore()) {
        return Status::nothing();
    }
    if (custom.device && custom.device->is_spe()) {
        return Status::invalid("SPE counts nothing; record it with --set cpu_pmu.spe=true");
    }
    return custom.status;
}

Meaning Hardware::meaning_of(const gharial_counter& counter) const {
    if (auto meaning = custom_meaning(Attributes(counter))) {
        return std::move(*meaning);
    }
    if (const Attributes attributes(counter);
        attributes.find("class") == "activity" && attributes.find("derived") == "yes") {
        return {.source = Source::schedule};
    }
    for (const pmu::Cluster& cluster : clusters_) {
        if (auto meaning = cluster_meaning(cluster, counter)) {
            return std::move(*meaning);
        }
    }
    if ((counter.flags & GHARIAL_COUNTER_HAS_EVENT) == 0) {
        throw pmu::Error("its events XML has no `event` attribute");
    }
    return {.encoding = {PERF_TYPE_SOFTWARE, {counter.event_code}}};
}

std::optional<Meaning> Hardware::custom_meaning(const Attributes& attributes) const {
    const pmu::Custom custom = pmu::resolve_custom(host_, devices_, attributes);
    if (custom.status.code == GHARIAL_NOTHING) {
        return std::nullopt;
    }
    if (!custom.status.is_ok()) {
        throw pmu::Error(custom.status.reason);
    }
    Meaning meaning{.encoding = custom.encoding};
    if (custom.device && custom.device->cpus) {
        meaning.cpus = *custom.device->cpus;
    }
    const std::uint32_t type = custom.encoding.type;
    const bool is_any_core = type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE || type == PERF_TYPE_RAW;
    for (const pmu::Cluster& cluster : clusters_) {
        if ((is_any_core && clusters_.size() == 1) ||
            (cluster.pmu && cluster.pmu->device.type == type && cluster.cpus == meaning.cpus)) {
            meaning.cluster = &cluster;
        }
    }
    return meaning;
}

std::optional<Meaning> Hardware::cluster_meaning(const pmu::Cluster& cluster, const gharial_counter& counter) const {
    for (const KernelCounter& known : kernel_counters) {
        if (!pmu::same_name(counter.name, cluster.id + known.suffix)) {
            continue;
        }
        if (known.source != Source::event) {
            return Meaning{.source = known.source, .cpus = cluster.cpus};
        }
        const auto tracepoint = read_tracepoint(host_, tracefs_, known.tracepoint);
        if (!tracepoint) {
            throw pmu::Error(explain_missing_tracepoint(tracefs_, known.tracepoint));
        }
        return Meaning{.encoding = {PERF_TYPE_TRACEPOINT, {tracepoint->id}}, .cpus = cluster.cpus};
    }
    const bool has_code = (counter.flags & GHARIAL_COUNTER_HAS_EVENT) != 0;
    const auto encoding =
        pmu::encode_counter(cluster, counter.name, has_code ? std::optional(counter.event_code) : std::nullopt);
    if (!encoding) {
        return std::nullopt;
    }
    return Meaning{.encoding = *encoding, .cpus = cluster.cpus, .cluster = &cluster};
}

std::string explain_event_error(const perf_event_attr& attr, int error) {
    std::string answer = "the kernel refuses it: " + error_text(error);
    if (error == ENOENT && attr.type != PERF_TYPE_SOFTWARE) {
        return answer + ", so this core lacks the event";
    }
    if (error == EBUSY) {
        return answer + ", so the PMU is busy: another capture or profiler holds it";
    }
    if (error != EOPNOTSUPP && error != EINVAL && error != EPERM) {
        return answer;
    }
    return answer + (attr.sample_period != 0 ? "; the PMU may be unable to sample, or to sample so often" : "") +
           (attr.exclude_kernel != 0 ? "; the PMU may be unable to leave out the kernel" : "");
}

} // namespace gharial::cpu
