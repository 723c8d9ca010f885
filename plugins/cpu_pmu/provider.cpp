// The cpu_pmu provider: samples, context switches and counters from the kernel's perf events.

#include "cpu_pmu_events.h"
#include "plugins/cpu_pmu/checks.hpp"
#include "plugins/cpu_pmu/machine.hpp"
#include "plugins/cpu_pmu/recording.hpp"

#include <gharial/descriptor_limit.hpp>

#include <memory>

namespace gharial::cpu {
namespace {

class CpuPmu final : public Provider {
public:
    using Provider::Provider;

    std::vector<Option> options() const override { return declared_options(); }

    Status probe() override {
        access_ = try_access(host, read_cpus(host).online.front());
        if (access_.own_processes != 0) {
            // The target is not known yet, so the reason must serve either kind.
            const Refusal own = explain_refusal(host, Privilege::own_processes, access_.own_processes);
            const Refusal wide = explain_refusal(host, Privilege::system_wide, access_.system_wide);
            const bool differs = wide.finding == own.finding && wide.fix != own.fix;
            return Status::unavailable(own.text() + (differs ? "; for the whole system, " + wide.fix : ""));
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
        try {
            hardware_.emplace(host).describe(access_);
        } catch (const pmu::Error& error) {
            return Status::failed(error.what());
        }
        return Status::ok();
    }

    Status adopt(std::string_view /*counter*/, const Attributes& attributes) override {
        return hardware_->adopt(attributes);
    }

    void run_checks() override { check_machine(host, access_, usable_cpus().online); }

    Status open(Request& request) override {
        const Settings settings = read_settings(host, request.plain_apc());
        if (request.counters().empty() && !settings.wants_records()) {
            return Status::nothing();
        }
        const bool system_wide = request.system_wide() || request.pids().empty() || !settings.cgroup.empty();
        if (system_wide && access_.system_wide != 0) {
            return Status::unavailable("cannot record the whole system, only a command or a pid: " +
                                       explain_refusal(host, Privilege::system_wide, access_.system_wide).text());
        }
        raise_descriptor_limit();
        const Cpus cpus = usable_cpus();
        const Circumstances given{host, settings, access_, *hardware_, cpus, system_wide};
        Trials trials(host, system_wide ? perf::every_task : perf::this_thread, cpus.online.front());
        auto recording = std::make_unique<Recording>(given, make_plan(given, request, trials));
        Status status = recording->open(given, request);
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
    /// Leaves out those that the kernel does not have after all.
    Cpus usable_cpus() const {
        Cpus cpus = read_cpus(host);
        const auto is_refused = [this](int pid, int cpu) {
            const int error = perf::Event(host, plainest_attr(), pid, cpu).error();
            return error == ENODEV || error == EINVAL;
        };
        std::erase_if(cpus.offline, [&](int cpu) { return is_refused(perf::this_thread, cpu); });
        std::vector<int> usable;
        std::string refused;
        for (const int cpu : cpus.online) {
            if (is_refused(access_.system_wide == 0 ? perf::every_task : perf::this_thread, cpu)) {
                refused += " " + std::to_string(cpu);
            } else {
                usable.push_back(cpu);
            }
        }
        if (!usable.empty() && !refused.empty()) {
            host.warn("these CPUs are listed as online, but take no perf events:" + refused);
            cpus.online = std::move(usable);
        }
        return cpus;
    }

    std::optional<Hardware> hardware_;
    Access access_;
    std::unique_ptr<Recording> recording_;
};

} // namespace
} // namespace gharial::cpu

GHARIAL_PROVIDER(gharial::cpu::CpuPmu, .title = "CPU samples and counters", .version = GHARIAL_VERSION,
                 .flags = GHARIAL_PROVIDER_ALWAYS_OPEN, .default_rate = 10)
