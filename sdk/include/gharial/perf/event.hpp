#pragma once

#include <gharial/files.hpp>

#include <linux/perf_event.h>

#include <array>
#include <cstdint>
#include <optional>

namespace gharial::perf {

/// Pids with a meaning of their own to perf_event_open.
constexpr int this_thread = 0;
constexpr int every_task = -1;

/// PERF_FORMAT_LOST, which headers before Linux 6.0 lack.
constexpr std::uint64_t format_lost = 1U << 4;

/// A disabled event that is only read. Every kernel knows its fields.
perf_event_attr make_counting_attr(std::uint32_t type, std::uint64_t config);

/// A disabled event on the capture's clock, whose records carry the thread, time and id that readers need. It
/// takes Linux 4.1.
perf_event_attr make_attr(std::uint32_t type, std::uint64_t config);

/// An attr with config3, which headers before Linux 6.3 lack.
class WideAttr {
public:
    WideAttr(const perf_event_attr& attr, std::uint64_t config3);

    void* data() { return words_.data(); }
    std::uint32_t size() const { return size_; }

private:
    std::array<std::uint64_t, 32> words_{};
    std::uint32_t size_;
};

/// The fields that the event's read_format leaves out are 0.
struct Reading {
    std::uint64_t value = 0;
    std::uint64_t time_enabled = 0;
    std::uint64_t time_running = 0;
    std::uint64_t id = 0;
    std::uint64_t lost = 0;
};

/// One perf descriptor. Functions that return an int give 0 or an errno value.
class Event {
public:
    Event() = default;
    /// With PERF_FLAG_PID_CGROUP in `flags`, `pid` is the descriptor of a cgroup's folder.
    Event(const Host& host, perf_event_attr attr, int pid, int cpu, const Event* leader = nullptr,
          std::uint32_t flags = 0, std::uint64_t config3 = 0);

    explicit operator bool() const { return static_cast<bool>(file_); }
    int fd() const { return file_.fd(); }
    /// Why it is not open, as an errno value; 0 if it is.
    int error() const { return file_.error(); }

    /// Each covers the copies that children have inherited.
    int enable() const { return control(PERF_EVENT_IOC_ENABLE, 0); }
    int disable() const { return control(PERF_EVENT_IOC_DISABLE, 0); }

    /// Sends its records to the ring of `owner`, which must have the same CPU and clock.
    int redirect_to(const Event& owner) const { return control(PERF_EVENT_IOC_SET_OUTPUT, owner.fd()); }

    /// The id in its records, and in those of inherited copies. Before Linux 3.12 it takes PERF_FORMAT_ID.
    int read_id(std::uint64_t& id) const;

    /// Totals, children included. Not for PERF_FORMAT_GROUP.
    std::optional<Reading> read() const;

private:
    int control(std::uint32_t request, std::uintptr_t argument) const;

    const Host* host_ = nullptr;
    std::uint64_t read_format_ = 0;
    File file_;
};

} // namespace gharial::perf
