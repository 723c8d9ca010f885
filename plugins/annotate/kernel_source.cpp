#include "plugins/annotate/kernel_source.hpp"

#include "plugins/annotate/handle.hpp"

#include <gharial/parse.hpp>
#include <gharial/perf/ring.hpp>
#include <gharial/topology.hpp>
#include <gharial/tracefs.hpp>

#include <poll.h>
#include <sys/timerfd.h>

#include <deque>

namespace gharial::annotate {
namespace {

struct GatorTracepoint {
    std::string format;
    perf_event_attr attr;
    std::vector<std::uint64_t> ids;
};

std::size_t kernel_ring_size() {
    return std::max<std::size_t>(std::size_t{256} << 10, perf::page_size());
}

/// Most kernels have no such file, so only another failure is worth a word.
std::optional<std::string> read_if_present(const Host& host, const std::string& path) {
    std::string text;
    const int error = File(host, path).read_all(text);
    if (error != 0 && error != ENOENT) {
        host.warn("some of the kernel's annotations may be missing: cannot read " + path + ": " + error_text(error));
    }
    return error == 0 ? std::optional(std::move(text)) : std::nullopt;
}

std::vector<GatorTracepoint> find_tracepoints(const Host& host, const Tracefs& tracefs) {
    std::vector<GatorTracepoint> found;
    for (const char* name : {"gator_bookmark", "gator_text", "gator_counter"}) {
        const std::string folder = tracefs.path() + "/events/gator/" + name;
        auto format = tracefs ? read_if_present(host, folder + "/format") : std::nullopt;
        const auto id_text = format ? read_if_present(host, folder + "/id") : std::nullopt;
        if (const auto id = id_text ? to_integer(trim(*id_text)) : std::nullopt) {
            perf_event_attr attr = perf::make_attr(PERF_TYPE_TRACEPOINT, *id);
            attr.sample_type |= PERF_SAMPLE_RAW;
            attr.sample_period = 1;
            attr.watermark = 1;
            attr.wakeup_watermark = kernel_ring_size() / 4;
            found.push_back({std::move(*format), attr});
        }
    }
    return found;
}

/// On whole CPUs in any capture, as a driver also works for a process in interrupts and on threads of its own.
class KernelSource final : public Source {
public:
    KernelSource(const Host& host, std::vector<GatorTracepoint> tracepoints)
        : host_(host), tracepoints_(std::move(tracepoints)) {}

    /// Returns 0 or an errno value.
    int open() {
        for (const Cpu& cpu : read_topology(host_.root()).cpus) {
            if (const int error = cpu.online ? open_cpu(cpu.number) : 0; error != 0 && error != ENODEV) {
                return error;
            }
        }
        // A ring that fills slowly must still reach a live client or a dump in time.
        constexpr itimerspec ticks{{0, 100'000'000}, {0, 100'000'000}};
        timer_ = Handle(::timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC));
        if (!timer_ || ::timerfd_settime(timer_.fd(), 0, &ticks, nullptr) != 0) {
            return errno;
        }
        host_.wake(&gharial_host_wake::watch, timer_.fd(), POLLIN);
        for (const CpuRing& ring : rings_) {
            host_.wake(&gharial_host_wake::watch, ring.fd, POLLIN);
        }
        return 0;
    }

    void start() override {
        restate();
        for (const perf::Event& event : events_) {
            if (const int error = event.enable()) {
                host_.warn("some of the kernel's annotations are not recorded: " + error_text(error));
            }
        }
    }

    void restate() override {
        std::uint32_t number = 0;
        for (const GatorTracepoint& tracepoint : tracepoints_) {
            host_.perf(&gharial_host_perf::trace_format, GHARIAL_TRACE_FORMAT, tracepoint.format.c_str());
            host_.perf(&gharial_host_perf::declare_event, number, GHARIAL_ALL, 0U, &tracepoint.attr,
                       tracepoint.attr.size);
            host_.perf(&gharial_host_perf::bind_ids, number++, tracepoint.ids.data(),
                       static_cast<std::uint32_t>(tracepoint.ids.size()));
        }
    }

    bool read() override {
        std::uint64_t ticks = 0;
        bool has_worked = ::read(timer_.fd(), &ticks, sizeof ticks) > 0;
        for (CpuRing& ring : rings_) {
            ring.ring.forward(ring.cpu, [&](const perf::Record& /*record*/) { has_worked = true; });
        }
        return has_worked;
    }

    void stop() override {
        for (const perf::Event& event : events_) {
            event.disable();
        }
    }

private:
    struct CpuRing {
        std::uint32_t cpu;
        int fd;
        perf::Ring ring;
    };

    int open_cpu(int cpu) {
        const perf::Event* owner = nullptr;
        for (GatorTracepoint& tracepoint : tracepoints_) {
            const perf::Event& event = events_.emplace_back(host_, tracepoint.attr, perf::every_task, cpu);
            std::uint64_t id = 0;
            if (const int error = event.read_id(id)) {
                return error;
            }
            tracepoint.ids.push_back(id);
            if (owner == nullptr) {
                owner = &event;
                perf::Ring ring(host_, event, kernel_ring_size());
                if (ring.error() != 0) {
                    return ring.error();
                }
                rings_.push_back({static_cast<std::uint32_t>(cpu), event.fd(), std::move(ring)});
            } else if (const int error = event.redirect_to(*owner)) {
                return error;
            }
        }
        return 0;
    }

    const Host& host_;
    std::vector<GatorTracepoint> tracepoints_;
    std::deque<perf::Event> events_;
    std::deque<CpuRing> rings_;
    Handle timer_;
};

} // namespace

Option kernel_option() {
    return {.type = GHARIAL_OPTION_BOOLEAN,
            .name = "kernel_annotations",
            .description = "record the gator/* tracepoints, where the kernel has them",
            .default_value = "true",
            .flags = GHARIAL_OPTION_SHARED};
}

void check_kernel(const Host& host) {
    const Tracefs tracefs(host);
    if (tracefs) {
        const std::size_t count = find_tracepoints(host, tracefs).size();
        host.check_passed("kernel annotations", count != 0 ? std::to_string(count) + " gator/* tracepoints"
                                                           : "no driver here has the gator/* tracepoints");
    }
}

std::unique_ptr<Source> open_kernel(Context& context) {
    const Host& host = context.host;
    if (!host.boolean_option("kernel_annotations")) {
        return nullptr;
    }
    std::vector<GatorTracepoint> tracepoints = find_tracepoints(host, Tracefs(host));
    if (tracepoints.empty()) {
        return nullptr;
    }
    auto source = std::make_unique<KernelSource>(host, std::move(tracepoints));
    if (const int error = source->open()) {
        host.warn("the kernel's annotations are not recorded: " + error_text(error) +
                  (error == EACCES || error == EPERM ? "; run as root"
                   : error == EINVAL                 ? "; they need Linux 4.1"
                                                     : ""));
        return nullptr;
    }
    return source;
}

} // namespace gharial::annotate
