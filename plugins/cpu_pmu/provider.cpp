// The cpu_pmu provider: samples, context switches and counters from the kernel's perf events.

#include "cpu_pmu_events.h"
#include "plugins/cpu_pmu/checks.hpp"
#include "plugins/cpu_pmu/machine.hpp"
#include "plugins/cpu_pmu/recording.hpp"
#include "plugins/cpu_pmu/stacks.hpp"

#include <memory>

namespace gharial::cpu {
namespace {

class CpuPmu final : public Provider {
public:
    using Provider::Provider;

    std::vector<Option> options() const override { return declared_options(); }

    Status probe() override {
        cpus_ = online_cpus(host);
        access_ = try_access(host, cpus_.front());
        if (access_.own_processes != 0) {
            return Status::unavailable(explain_refusal(host, Privilege::own_processes, access_.own_processes).text());
        }
        return Status::ok();
    }

    Status describe() override {
        host.add_events("events/software.xml", cpu_pmu_events_xml);
        if (access_.own_processes == 0 && access_.kernel != 0) {
            // They would open, and always read 0.
            const std::string reason =
                "it is counted in the kernel: " + explain_refusal(host, Privilege::kernel, access_.kernel).text();
            host.withdraw("PERF_COUNT_SW_CONTEXT_SWITCHES", reason);
            host.withdraw("PERF_COUNT_SW_CPU_MIGRATIONS", reason);
        }
        return Status::ok();
    }

    void run_checks() override { check_machine(host, access_, usable_cpus()); }

    Status open(Request& request) override {
        const Settings settings = read_settings(host);
        if (request.counters().empty() && settings.sample_rate == 0 && settings.context_switches != Wish::yes &&
            !settings.off_cpu) {
            return Status::nothing();
        }
        if ((request.system_wide() || request.pids().empty() || !settings.cgroup.empty()) && access_.system_wide != 0) {
            return Status::unavailable("cannot record the whole system, only a command or a pid: " +
                                       explain_refusal(host, Privilege::system_wide, access_.system_wide).text());
        }
        if (settings.call_graph == CallGraph::dwarf && !can_copy_user_stacks()) {
            return Status::unavailable("--call-graph dwarf needs x86-64, arm64 or 32-bit Arm; use --call-graph fp");
        }
        raise_descriptor_limit();
        cpus_ = online_cpus(host);
        std::vector<int> cpus = usable_cpus();
        Plan plan = make_plan(host, request, settings, access_, cpus.front());
        auto recording = std::make_unique<Recording>(host, settings, std::move(plan), std::move(cpus));
        Status status = recording->open(request);
        if (status.is_ok()) {
            recording_ = std::move(recording);
        }
        return status;
    }

    Status start() override { return recording_->start(); }

    Status read() override {
        recording_->read();
        return Status::ok();
    }

    Status restate() override {
        recording_->restate();
        return Status::ok();
    }

    void stop() override { recording_->stop(); }
    void close() override { recording_.reset(); }

private:
    /// Leaves out those that the kernel does not have online after all. Never empty.
    std::vector<int> usable_cpus() const {
        const int pid = access_.system_wide == 0 ? perf::every_task : perf::this_thread;
        std::vector<int> usable;
        std::string refused;
        for (const int cpu : cpus_) {
            const int error = perf::Event(host, dummy_attr(), pid, cpu).error();
            if (error == ENODEV || error == EINVAL) {
                refused += " " + std::to_string(cpu);
            } else {
                usable.push_back(cpu);
            }
        }
        if (usable.empty()) {
            return cpus_;
        }
        if (!refused.empty()) {
            host.warn("these CPUs are listed as online, but take no perf events:" + refused);
        }
        return usable;
    }

    std::vector<int> cpus_;
    Access access_;
    std::unique_ptr<Recording> recording_;
};

} // namespace
} // namespace gharial::cpu

GHARIAL_PROVIDER(gharial::cpu::CpuPmu, .title = "CPU samples and counters", .version = GHARIAL_VERSION,
                 .flags = GHARIAL_PROVIDER_ALWAYS_OPEN, .default_rate = 10)
