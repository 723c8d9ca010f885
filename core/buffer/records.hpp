#pragma once

// What travels from a provider to the writer. Times are on the capture's clock.

#include "core/apc/own_stream.hpp"
#include "core/base/fields.hpp"

#include <gharial/abi/types.h>

namespace gharial::core {

enum class RecordType : std::uint32_t {
    padding,
    // Data.
    values,    ///< a time, then gharial_values
    perf_data, ///< each of these three is a RawHeader, then bytes
    perf_aux,
    stream_data,
    failed_read,
    powered_off,
    span,
    clock_snapshot,
    // Descriptions, which later data needs.
    instance_name,
    task_name,
    queue_name,
    stream_opened,
    stream_description, ///< as stream_data
    stream_closed,
    perf_event,
    perf_ids,
    trace_format,
    existing_thread,
    existing_maps,
    build_id,
    aux_timer,
    cpu_state,
    // The bounds of descriptions that are said again.
    restate_begin,
    restate_end,
    // Only the host makes these.
    loss,
    note,
    provider_state,
    kernel_symbols,
    kernel_build_id,
};

constexpr bool is_description(RecordType type) {
    return type >= RecordType::instance_name && type <= RecordType::cpu_state;
}

struct RecordHeader {
    std::uint32_t size; ///< of the payload, which is then padded to 8 bytes
    RecordType type;
};

constexpr std::size_t stored_size(std::size_t payload_size) {
    return sizeof(RecordHeader) + (payload_size + 7) / 8 * 8;
}

struct Record {
    RecordType type;
    Bytes payload;
};

/// Takes records that have been checked. `source` is a provider's number, or apc::no_provider.
class RecordSink {
public:
    virtual ~RecordSink() = default;
    virtual void take(std::int32_t source, const Record& record) = 0;

    template <typename Fields>
    void take_fields(std::int32_t source, const Fields& fields) {
        take(source, {Fields::type, encode(fields)});
    }
};

namespace record {

/// A view of a values record, which must be aligned and hold its time.
struct Values {
    explicit Values(Bytes payload)
        : time(load<std::uint64_t>(payload.data())),
          values(reinterpret_cast<const gharial_value*>(payload.data() + sizeof time),
                 (payload.size() - sizeof time) / sizeof(gharial_value)) {}

    std::uint64_t time;
    std::span<const gharial_value> values;
};

struct RawHeader {
    std::uint32_t channel;
    std::uint32_t unused;
    std::uint64_t position;
};

struct FailedRead {
    static constexpr RecordType type = RecordType::failed_read;
    std::uint64_t time;
    static auto fields(auto& self) { return std::tie(self.time); }
};

struct PoweredOff {
    static constexpr RecordType type = RecordType::powered_off;
    std::uint32_t instance;
    std::uint64_t from, to;
    static auto fields(auto& self) { return std::tie(self.instance, self.from, self.to); }
};

/// A job. On the queue GHARIAL_ALL it is the host's: a time for which the provider was down, with the cause as its
/// name.
struct Span {
    static constexpr RecordType type = RecordType::span;
    std::uint32_t queue;
    std::uint64_t begin, end;
    std::int32_t pid, tid;
    std::string_view name;
    std::uint32_t flags = 0, instance = 0; ///< these four as in gharial_span
    std::uint64_t id = 0, submitted = 0;
    static auto fields(auto& self) {
        return std::tie(self.queue, self.begin, self.end, self.pid, self.tid, self.name, self.flags, self.instance,
                        self.id, self.submitted);
    }
};

struct ClockSnapshot {
    static constexpr RecordType type = RecordType::clock_snapshot;
    std::uint64_t time, provider_time;
    std::int32_t clock; ///< a device clock's number, or -1 minus a system clock's id
    static auto fields(auto& self) { return std::tie(self.time, self.provider_time, self.clock); }
};

struct InstanceName {
    static constexpr RecordType type = RecordType::instance_name;
    std::uint32_t counter, instance;
    std::string_view name;
    static auto fields(auto& self) { return std::tie(self.counter, self.instance, self.name); }
};

struct TaskName {
    static constexpr RecordType type = RecordType::task_name;
    std::int32_t pid, tid;
    std::string_view name;
    static auto fields(auto& self) { return std::tie(self.pid, self.tid, self.name); }
};

struct QueueName {
    static constexpr RecordType type = RecordType::queue_name;
    std::uint32_t queue;
    std::string_view name;
    static auto fields(auto& self) { return std::tie(self.queue, self.name); }
};

struct StreamOpened {
    static constexpr RecordType type = RecordType::stream_opened;
    std::uint32_t stream;
    std::string_view greeting;
    static auto fields(auto& self) { return std::tie(self.stream, self.greeting); }
};

struct StreamClosed {
    static constexpr RecordType type = RecordType::stream_closed;
    std::uint32_t stream;
    static auto fields(auto& self) { return std::tie(self.stream); }
};

struct PerfEvent {
    static constexpr RecordType type = RecordType::perf_event;
    std::uint32_t event, counter, flags;
    std::string_view attr;
    static auto fields(auto& self) { return std::tie(self.event, self.counter, self.flags, self.attr); }
};

struct PerfIds {
    static constexpr RecordType type = RecordType::perf_ids;
    std::uint32_t event;
    std::vector<std::uint64_t> ids;
    static auto fields(auto& self) { return std::tie(self.event, self.ids); }
};

struct TraceFormat {
    static constexpr RecordType type = RecordType::trace_format;
    std::uint32_t kind;
    std::string_view text;
    static auto fields(auto& self) { return std::tie(self.kind, self.text); }
};

struct ExistingThread {
    static constexpr RecordType type = RecordType::existing_thread;
    std::int32_t pid, tid;
    std::string_view image, name;
    static auto fields(auto& self) { return std::tie(self.pid, self.tid, self.image, self.name); }
};

struct ExistingMaps {
    static constexpr RecordType type = RecordType::existing_maps;
    std::int32_t pid;
    std::string_view lines;
    static auto fields(auto& self) { return std::tie(self.pid, self.lines); }
};

struct BuildId {
    static constexpr RecordType type = RecordType::build_id;
    std::string_view path;
    std::uint64_t inode;
    std::string_view id;
    static auto fields(auto& self) { return std::tie(self.path, self.inode, self.id); }
};

struct AuxTimer {
    static constexpr RecordType type = RecordType::aux_timer;
    std::uint64_t time, ticks, ticks_per_second;
    static auto fields(auto& self) { return std::tie(self.time, self.ticks, self.ticks_per_second); }
};

struct CpuState {
    static constexpr RecordType type = RecordType::cpu_state;
    std::uint64_t time;
    std::uint32_t cpu, online;
    static auto fields(auto& self) { return std::tie(self.time, self.cpu, self.online); }
};

struct RestateBegin {
    static constexpr RecordType type = RecordType::restate_begin;
    static auto fields(auto& /*self*/) { return std::tie(); }
};

struct RestateEnd {
    static constexpr RecordType type = RecordType::restate_end;
    std::uint32_t whole; ///< 1 if the earlier descriptions may be forgotten
    static auto fields(auto& self) { return std::tie(self.whole); }
};

struct Loss {
    static constexpr RecordType type = RecordType::loss;
    std::uint64_t time;
    apc::LossCause cause;
    std::uint64_t count;
    static auto fields(auto& self) { return std::tie(self.time, self.cause, self.count); }
};

struct Note {
    static constexpr RecordType type = RecordType::note;
    std::int32_t provider;
    std::string_view text;
    static auto fields(auto& self) { return std::tie(self.provider, self.text); }
};

struct ProviderState {
    static constexpr RecordType type = RecordType::provider_state;
    std::uint64_t time;
    std::int32_t provider;
    apc::ProviderState state;
    std::string_view reason;
    static auto fields(auto& self) { return std::tie(self.time, self.provider, self.state, self.reason); }
};

struct KernelSymbols {
    static constexpr RecordType type = RecordType::kernel_symbols;
    std::string_view lines;
    static auto fields(auto& self) { return std::tie(self.lines); }
};

struct KernelBuildId {
    static constexpr RecordType type = RecordType::kernel_build_id;
    std::string_view module; ///< empty for the kernel itself
    std::string_view id;
    static auto fields(auto& self) { return std::tie(self.module, self.id); }
};

} // namespace record
} // namespace gharial::core
