#include "plugins/cpu_pmu/plan.hpp"

#include "plugins/cpu_pmu/machine.hpp"
#include "plugins/cpu_pmu/stacks.hpp"

#include <algorithm>

namespace gharial::cpu {
namespace {

constexpr std::uint64_t nanoseconds_a_second = 1'000'000'000;

class Planner {
public:
    Planner(const Host& host, Request& request, const Settings& settings, const Access& access, int cpu)
        : host_(host), request_(request), settings_(settings), access_(access), cpu_(cpu),
          sample_kernel_(settings.kernel != Wish::no && access.kernel == 0) {}

    Plan make() && {
        for (std::uint32_t index = 0; index < request_.counters().size(); ++index) {
            add_counter(index, *request_.counters()[index]);
        }
        if (!plan_.has(Role::sampler) && settings_.sample_rate != 0) {
            add_timer();
        }
        const bool sampling = plan_.has(Role::sampler);
        if (settings_.off_cpu) {
            add_off_cpu();
        }
        if (sampling || settings_.off_cpu || settings_.context_switches == Wish::yes) {
            add_tracker();
            count_losses();
        }
        plan_.samples_kernel = (sampling || settings_.off_cpu) && sample_kernel_;
        if (sampling && !sample_kernel_ && settings_.kernel != Wish::no) {
            host_.warn((settings_.kernel == Wish::yes
                            ? "kernel samples were asked for, but only user space is sampled: "
                            : "only user space is sampled: ") +
                       explain_refusal(host_, Privilege::kernel, access_.kernel).text());
        }
        return std::move(plan_);
    }

private:
    int trial(const perf_event_attr& attr) {
        const int pid = request_.system_wide() ? perf::every_task : perf::this_thread;
        return plan_.trials.emplace_back(host_, attr, pid, cpu_).error();
    }

    void make_sampler(perf_event_attr& attr, std::uint64_t period) const {
        // No PERF_SAMPLE_PERIOD: the period is fixed, and with that field a software event samples every occurrence.
        attr.sample_period = period;
        add_stacks(attr, settings_.call_graph, settings_.stack_size, sample_kernel_);
    }

    /// Why the kernel would accept this software event and then give wrong figures; empty if it would not.
    std::string objection_to(const perf_event_attr& attr) const {
        if (attr.exclude_kernel != 0 &&
            (attr.config == PERF_COUNT_SW_CONTEXT_SWITCHES || attr.config == PERF_COUNT_SW_CPU_MIGRATIONS)) {
            return "it happens only in the kernel, which is not being sampled";
        }
        const bool is_clock = attr.config == PERF_COUNT_SW_CPU_CLOCK || attr.config == PERF_COUNT_SW_TASK_CLOCK;
        const std::uint64_t shortest = nanoseconds_a_second / fastest_timer;
        if (is_clock && attr.sample_period != 0 && attr.sample_period < shortest) {
            return "its sampling period is in nanoseconds, and must be at least " + std::to_string(shortest);
        }
        return {};
    }

    void add_counter(std::uint32_t index, gharial_counter& counter) {
        if ((counter.flags & GHARIAL_COUNTER_HAS_EVENT) == 0) {
            request_.refuse(counter, "its events XML has no `event` attribute");
            return;
        }
        perf_event_attr attr = perf::make_attr(PERF_TYPE_SOFTWARE, counter.event_code);
        attr.exclude_kernel = access_.kernel != 0;
        if (counter.sample_period != 0) {
            make_sampler(attr, counter.sample_period);
        }
        if (std::string objection = objection_to(attr); !objection.empty()) {
            request_.refuse(counter, std::move(objection));
        } else if (const int error = trial(attr)) {
            request_.refuse(counter, "the kernel refuses it: " + error_text(error));
        } else {
            counter.total_bits = 64;
            plan_.events.push_back({attr, counter.sample_period != 0 ? Role::sampler : Role::counter, index});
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
        perf_event_attr attr = perf::make_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
        make_sampler(attr, nanoseconds_a_second / plan_.sample_rate);
        plan_.events.push_back({attr, Role::sampler});
    }

    void add_off_cpu() {
        plan_.off_cpu = true;
        if (!sample_kernel_) {
            host_.warn("off-CPU time has no stacks or causes, which are taken in the kernel: " +
                       (access_.kernel != 0 ? explain_refusal(host_, Privilege::kernel, access_.kernel).text()
                                            : "leave out --kernel no"));
            return;
        }
        perf_event_attr attr = perf::make_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);
        attr.sample_period = 1;
        // Without callers, every sample would show only the scheduler.
        add_stacks(attr, settings_.call_graph == CallGraph::none ? CallGraph::frame_pointers : settings_.call_graph,
                   settings_.stack_size, true);
        plan_.events.push_back({attr, Role::off_cpu});
    }

    /// Makes a change to `attr` unless the kernel is too old to know it.
    template <typename Change>
    bool add_if_known(perf_event_attr& attr, Change change) {
        perf_event_attr changed = attr;
        change(changed);
        if (trial(changed) == EINVAL) {
            return false;
        }
        attr = changed;
        return true;
    }

    void add_tracker() {
        perf_event_attr attr = dummy_attr();
        attr.mmap = 1;
        attr.mmap2 = 1;
        attr.comm = 1;
        attr.comm_exec = 1;
        attr.task = 1;
        add_if_known(attr, [](perf_event_attr& newer) { newer.build_id = 1; });
        if (settings_.context_switches != Wish::no || settings_.off_cpu) {
            plan_.context_switches = add_if_known(attr, [](perf_event_attr& newer) { newer.context_switch = 1; });
            if (!plan_.context_switches) {
                host_.warn("context switches are not recorded: that needs Linux 4.3");
            }
        }
        // First, so that it is enabled before any sample that needs its maps.
        plan_.events.insert(plan_.events.begin(), {attr, Role::tracker});
    }

    void count_losses() {
        perf_event_attr attr = dummy_attr();
        add_if_known(attr, [](perf_event_attr& newer) { newer.read_format = perf::format_lost; });
        for (PlannedEvent& event : plan_.events) {
            if (event.writes_records()) {
                event.attr.read_format |= attr.read_format;
            }
        }
    }

    const Host& host_;
    Request& request_;
    const Settings& settings_;
    const Access& access_;
    int cpu_;
    bool sample_kernel_;
    Plan plan_;
};

} // namespace

bool Plan::has(Role role) const {
    return std::any_of(events.begin(), events.end(), [role](const PlannedEvent& event) { return event.role == role; });
}

Plan make_plan(const Host& host, Request& request, const Settings& settings, const Access& access, int cpu) {
    return Planner(host, request, settings, access, cpu).make();
}

perf_event_attr dummy_attr() {
    perf_event_attr attr = perf::make_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
    attr.exclude_kernel = 1;
    return attr;
}

} // namespace gharial::cpu
