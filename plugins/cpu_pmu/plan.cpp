#include "plugins/cpu_pmu/plan.hpp"

#include "plugins/cpu_pmu/grouping.hpp"
#include "plugins/cpu_pmu/plain_schedule.hpp"
#include "plugins/cpu_pmu/pmu_schedule.hpp"
#include "plugins/cpu_pmu/spe.hpp"
#include "plugins/cpu_pmu/stacks.hpp"

#include <algorithm>
#include <map>

namespace gharial::cpu {
namespace {

constexpr std::uint64_t nanoseconds_a_second = 1'000'000'000;

class Planner {
public:
    Planner(const Circumstances& given, Request& request, Trials& trials)
        : given_(given), host_(given.host), settings_(given.settings), access_(given.access), request_(request),
          trials_(trials), sample_kernel_(settings_.kernel != Wish::no && access_.kernel == 0),
          per_thread_(settings_.per_thread && access_.system_wide == 0 && (settings_.inherit || given.system_wide)),
          plan_{probe_kernel(trials)} {}

    Plan make() && {
        choose_call_graph();
        add_counters();
        if (!plan_.has(Role::sampler) && settings_.sample_rate != 0) {
            add_timer();
        }
        const bool sampling = plan_.has(Role::sampler);
        const bool is_like_gatord = settings_.plain_apc && (switches_ == Wish::yes || settings_.off_cpu) &&
                                    plan_plain_schedule(given_, call_graph_, sample_kernel_, trials_, plan_);
        if (settings_.off_cpu && !is_like_gatord) {
            add_off_cpu();
        }
        if (settings_.spe.is_wanted) {
            plan_spe(given_, sample_kernel_, plan_);
        }
        const bool has_addresses = sampling || plan_.off_cpu || plan_.has(Role::spe);
        if (has_addresses || switches_ == Wish::yes || !plan_.thread_counters.empty()) {
            add_tracker(has_addresses);
        }
        complete_events();
        plan_.samples_kernel |= has_addresses && sample_kernel_;
        if (sampling && !sample_kernel_ && settings_.kernel != Wish::no) {
            host_.warn((settings_.kernel == Wish::yes
                            ? "kernel samples were asked for, but only user space is sampled: "
                            : "only user space is sampled: ") +
                       explain_refusal(host_, Privilege::kernel, access_.kernel).text());
        }
        return std::move(plan_);
    }

private:
    void choose_call_graph() {
        if (call_graph_ != CallGraph::dwarf) {
            return;
        }
        perf_event_attr attr = plainest_attr();
        add_stacks(attr, call_graph_, settings_.stack_size, false);
        if (!can_copy_user_stacks() || trials_.open(attr) != 0) {
            host_.warn("stacks follow frame pointers: --call-graph dwarf needs x86-64, arm64 or 32-bit Arm, and a "
                       "kernel that copies user stacks, as all do from Linux 3.15 on");
            call_graph_ = CallGraph::frame_pointers;
        }
    }

    void make_sampler(perf_event_attr& attr, std::uint64_t period) const {
        // No PERF_SAMPLE_PERIOD: the period is fixed, and with that field a software event samples every occurrence.
        attr.sample_period = period;
        add_stacks(attr, call_graph_, settings_.stack_size, sample_kernel_);
        // A PMU's interrupt can come late, when the kernel is running.
        attr.exclude_callchain_kernel = !sample_kernel_ && plan_.kernel.callchain_filters;
    }

    /// Why the kernel would accept this event and then give wrong figures; empty if it would not.
    static std::string objection_to(const perf_event_attr& attr) {
        const auto is_software = [&](std::uint64_t config) {
            return attr.type == PERF_TYPE_SOFTWARE && attr.config == config;
        };
        if (attr.exclude_kernel != 0 &&
            (attr.type == PERF_TYPE_TRACEPOINT || is_software(PERF_COUNT_SW_CONTEXT_SWITCHES) ||
             is_software(PERF_COUNT_SW_CPU_MIGRATIONS))) {
            return "it happens only in the kernel, which is not being sampled";
        }
        const bool is_clock = is_software(PERF_COUNT_SW_CPU_CLOCK) || is_software(PERF_COUNT_SW_TASK_CLOCK);
        const std::uint64_t shortest = nanoseconds_a_second / fastest_timer;
        if (is_clock && attr.sample_period != 0 && attr.sample_period < shortest) {
            return "its sampling period is in nanoseconds, and must be at least " + std::to_string(shortest);
        }
        return {};
    }

    void add_counters() {
        for (std::uint32_t index = 0; index < request_.counters().size(); ++index) {
            gharial_counter& counter = *request_.counters()[index];
            // Estimates are made for each interval, so they cannot be running totals.
            counter.total_bits = 0;
            try {
                add_counter(index, counter, given_.hardware.meaning_of(counter));
            } catch (const pmu::Error& error) {
                request_.refuse(counter, error.what());
            }
        }
        check_group_names();
        const std::string no_multiplexing = per_thread_            ? "counts for each thread cannot be multiplexed"
                                            : !settings_.multiplex ? "cpu_pmu.multiplex is false"
                                                                   : "";
        for (auto& [cluster, events] : on_pmus_) {
            for (PlannedEvent& event : schedule_pmu(given_, request_, *cluster, std::move(events), no_multiplexing)) {
                place(std::move(event));
            }
        }
        if (!derived_names_.empty() && !settings_.plain_apc) {
            host_.warn("only Streamline shows" + derived_names_ + ", which it works out from the context switches");
        }
        if (settings_.per_thread && !per_thread_ && access_.system_wide == 0) {
            host_.warn("counters are kept for each CPU only, because --per-thread cannot go with inherit=no");
        } else if (settings_.per_thread && !per_thread_) {
            host_.warn("counters are kept for each CPU only, because --per-thread watches every context switch: " +
                       explain_refusal(host_, Privilege::system_wide, access_.system_wide).text());
        }
    }

    /// Throws pmu::Error to refuse it.
    void add_counter(std::uint32_t index, const gharial_counter& counter, const Meaning& meaning) {
        if (meaning.source != Source::event) {
            if (counter.sample_period != 0) {
                throw pmu::Error("it is a level, so it takes no sampling period");
            }
            if (meaning.source == Source::schedule) {
                switches_ = Wish::yes;
                derived_names_ += std::string(" ") + counter.name;
            } else {
                plan_.levels.push_back({meaning.source, index, meaning.cpus});
            }
            return;
        }
        PlannedEvent event{plan_.kernel.attr(0, 0),   Role::counter, index, counter.name, meaning.cpus,
                           meaning.encoding.config[3]};
        meaning.encoding.apply_to(event.attr);
        event.attr.exclude_kernel = access_.kernel != 0;
        if (counter.sample_period != 0) {
            event.role = Role::sampler;
            make_sampler(event.attr, counter.sample_period);
        }
        if (const std::string objection = objection_to(event.attr); !objection.empty()) {
            throw pmu::Error(objection);
        }
        const auto try_alone = [&] { return try_together(given_, {&event}); };
        if (const int error =
                event.needs_hardware() ? try_with_or_without_guests(event.attr, try_alone) : trials_.open(event.attr)) {
            throw pmu::Error(explain_event_error(event.attr, error));
        }
        if (meaning.cluster != nullptr) {
            on_pmus_[meaning.cluster].push_back(std::move(event));
        } else {
            place(std::move(event));
        }
    }

    void place(PlannedEvent event) {
        (per_thread_ && event.role == Role::counter ? plan_.thread_counters : plan_.events).push_back(std::move(event));
    }

    void check_group_names() const {
        for (const std::vector<std::string>& names : parse_groups(settings_.groups)) {
            for (const std::string& name : names) {
                const auto has_it = [&](const auto& each) {
                    return std::any_of(each.second.begin(), each.second.end(), [&](const PlannedEvent& event) {
                        return is_named(name, event.name, *each.first);
                    });
                };
                if (std::none_of(on_pmus_.begin(), on_pmus_.end(), has_it)) {
                    host_.warn("cpu_pmu.groups names " + name +
                               ", which is not a hardware counter that is being recorded");
                }
            }
        }
    }

    void add_timer() {
        const std::uint32_t highest = highest_sample_rate(host_);
        plan_.sample_rate = std::min(settings_.sample_rate, highest);
        if (settings_.sample_rate > highest) {
            const std::string fix = "run `sysctl -w kernel.perf_event_max_sample_rate=" +
                                    std::to_string(std::min(settings_.sample_rate, fastest_timer)) + "` as root";
            host_.warn("sampling at " + std::to_string(highest) + " Hz, not " + std::to_string(settings_.sample_rate) +
                       (highest == fastest_timer
                            ? ": the kernel's timer goes no faster, whatever kernel.perf_event_max_sample_rate is"
                            : ": kernel.perf_event_max_sample_rate is " + std::to_string(highest) + "; " + fix));
        }
        perf_event_attr attr = plan_.kernel.attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
        make_sampler(attr, nanoseconds_a_second / plan_.sample_rate);
        plan_.events.push_back({attr, Role::sampler});
    }

    void add_off_cpu() {
        // Nothing would say when a thread came back.
        if (!plan_.kernel.switch_records) {
            host_.warn("off-CPU time is not recorded: that needs Linux 4.3");
            return;
        }
        plan_.off_cpu = true;
        if (!sample_kernel_) {
            host_.warn("off-CPU time has no stacks or causes, which are taken in the kernel: " +
                       (access_.kernel != 0 ? explain_refusal(host_, Privilege::kernel, access_.kernel).text()
                                            : "leave out --kernel no"));
            return;
        }
        perf_event_attr attr = plan_.kernel.attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);
        attr.sample_period = 1;
        // Without callers, every sample would show only the scheduler.
        add_stacks(attr, call_graph_ == CallGraph::none ? CallGraph::frame_pointers : call_graph_, settings_.stack_size,
                   true);
        plan_.events.push_back({attr, Role::switches});
    }

    void add_tracker(bool has_addresses) {
        perf_event_attr attr = plan_.kernel.dummy();
        attr.mmap = 1;
        attr.mmap2 = plan_.kernel.mmap2;
        attr.comm = 1;
        attr.comm_exec = plan_.kernel.comm_exec;
        attr.task = 1;
        attr.build_id = plan_.kernel.build_ids;
        const Wish wish = plan_.off_cpu || plan_.has(Role::spe) ? Wish::yes : switches_;
        // SPE's packets do not say whose they are, so it needs the records even beside sched_switch.
        const bool is_traced = given_.system_wide && !plan_.switch_format.empty() && !plan_.has(Role::spe);
        if (!is_traced && (wish == Wish::yes || (wish == Wish::automatic && has_addresses))) {
            plan_.context_switches = plan_.kernel.switch_records;
            attr.context_switch = plan_.context_switches;
            if (!plan_.context_switches && !plan_.has(Role::switches)) {
                host_.warn("context switches are not recorded: that needs Linux 4.3");
            }
        }
        // First, so that it is enabled before any sample that needs its maps.
        plan_.events.insert(plan_.events.begin(), {attr, Role::tracker});
    }

    void complete_events() {
        const auto may_take_turns = [](const PlannedEvent& event) {
            return event.counter != GHARIAL_ALL && event.needs_hardware();
        };
        if (!given_.system_wide && std::any_of(plan_.events.begin(), plan_.events.end(), may_take_turns)) {
            plan_.events.push_back({plan_.kernel.dummy(), Role::yardstick});
        }
        for (PlannedEvent& event : plan_.events) {
            event.inherits = settings_.inherit && !given_.system_wide;
            if (event.role == Role::yardstick || may_take_turns(event)) {
                event.attr.read_format |= PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
            }
            if (event.writes_records() && plan_.kernel.lost_counts) {
                event.attr.read_format |= perf::format_lost;
            }
        }
    }

    const Circumstances& given_;
    const Host& host_;
    const Settings& settings_;
    const Access& access_;
    Request& request_;
    Trials& trials_;
    bool sample_kernel_;
    bool per_thread_;
    CallGraph call_graph_ = settings_.call_graph;
    Wish switches_ = settings_.context_switches;
    std::string derived_names_;
    std::map<const pmu::Cluster*, std::vector<PlannedEvent>> on_pmus_;
    Plan plan_;
};

} // namespace

bool PlannedEvent::runs_on(int cpu) const {
    return cpus.empty() || std::find(cpus.begin(), cpus.end(), cpu) != cpus.end();
}

bool Plan::has(Role role) const {
    return std::any_of(events.begin(), events.end(), [role](const PlannedEvent& event) { return event.role == role; });
}

Plan make_plan(const Circumstances& given, Request& request, Trials& trials) {
    return Planner(given, request, trials).make();
}

} // namespace gharial::cpu
