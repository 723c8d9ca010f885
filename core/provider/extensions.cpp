// The host's side of each header under gharial/abi/ext. A call outside its phase does nothing.

#include "core/provider/extensions.hpp"

namespace gharial::core {
namespace {

using std::int32_t;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;
using HostTable = const gharial_host*;

std::string_view name_text(const char* name) {
    constexpr std::size_t longest_name = 4096;
    return text_of(name).substr(0, longest_name);
}

std::string_view byte_text(const void* bytes, uint32_t size) {
    return {static_cast<const char*>(bytes), size};
}

template <typename Call>
void if_open(HostTable host, Call call) {
    if (auto& emitter = services_of(host).emitter) {
        call(*emitter);
    }
}

template <typename Fields>
void add_description(HostTable host, const Fields& fields) {
    if_open(host, [&](Emitter& emitter) { emitter.description(fields); });
}

/// A count that is beyond belief, such as a negative one, would swamp the capture's total.
void count_claimed_loss(HostTable host, apc::LossCause cause, uint64_t count) {
    const bool is_credible = count < uint64_t{1} << 40;
    if_open(host, [=](Emitter& emitter) {
        emitter.ring().count_lost(is_credible ? cause : apc::LossCause::malformed, is_credible ? count : 1);
    });
}

void emit_span(Emitter& emitter, const gharial_span* given) {
    if (given == nullptr || !GHARIAL_HAS(gharial_span, given, name)) {
        emitter.ring().count_lost(apc::LossCause::malformed, 1);
        return;
    }
    gharial_span span{};
    std::memcpy(&span, given, std::min<std::size_t>(given->size, sizeof span));
    const auto [begin, end] =
        emitter.convert(span.begin, (span.flags & GHARIAL_SPAN_UNFINISHED) != 0 ? GHARIAL_NOW : span.end);
    const uint64_t submitted = (span.flags & GHARIAL_SPAN_HAS_SUBMITTED) != 0 ? emitter.convert(span.submitted) : begin;
    emitter.data(record::Span{span.queue, begin, end, span.pid, span.tid, name_text(span.name), span.flags,
                              span.instance, span.id, submitted});
}

constexpr gharial_host_clock clock_table{
    .size = sizeof clock_table,
    .use_system_clock = [](HostTable host, int32_t clock) -> gharial_status {
        auto& emitter = services_of(host).emitter;
        if (!emitter || !emitter->clocks().use_system(clock)) {
            return GHARIAL_UNAVAILABLE;
        }
        emitter->store(emitter->clocks().sync_system());
        return GHARIAL_OK;
    },
    .declare_device_clock =
        [](HostTable host, uint32_t clock, uint64_t rate, uint32_t bits) {
            if_open(host, [=](Emitter& emitter) { emitter.clocks().declare_device(clock, rate, bits); });
        },
    .sync =
        [](HostTable host, uint32_t clock, uint64_t device_time, uint64_t host_time) {
            if_open(host, [=](Emitter& emitter) {
                emitter.store(emitter.clocks().sync_device(clock, device_time, host_time));
            });
        },
    .use_device_clock =
        [](HostTable host, uint32_t clock) {
            if_open(host, [=](Emitter& emitter) { emitter.clocks().use_device(clock); });
        },
};

constexpr gharial_host_cpus cpus_table{
    .size = sizeof cpus_table,
    .name_cpu =
        [](HostTable host, uint32_t cpu, const char* core, const char* cluster) {
            services_of(host).described.cpus.push_back(
                {cpu, std::string(name_text(core)), std::string(name_text(cluster))});
        },
};

constexpr gharial_host_doctor doctor_table{
    .size = sizeof doctor_table,
    .report =
        [](HostTable host, const char* name, uint32_t result, const char* finding, const char* fix) {
            services_of(host).checked.checks.push_back(
                {std::string(name_text(name)), result, std::string(name_text(finding)), std::string(name_text(fix))});
        },
};

constexpr gharial_host_gaps gaps_table{
    .size = sizeof gaps_table,
    .lost = [](HostTable host, uint64_t count) { count_claimed_loss(host, apc::LossCause::source, count); },
    .powered_off =
        [](HostTable host, uint32_t instance, uint64_t from, uint64_t to) {
            if_open(host, [=](Emitter& emitter) {
                const auto times = emitter.convert(from, to);
                emitter.description(record::PoweredOff{instance, times.first, times.second});
            });
        },
};

constexpr gharial_host_names names_table{
    .size = sizeof names_table,
    .name_instance =
        [](HostTable host, uint32_t counter, uint32_t instance, const char* name) {
            add_description(host, record::InstanceName{counter, instance, name_text(name)});
        },
    .name_task =
        [](HostTable host, int32_t pid, int32_t tid, const char* name) {
            add_description(host, record::TaskName{pid, tid, name_text(name)});
        },
};

constexpr gharial_host_options options_table{
    .size = sizeof options_table,
    .value = [](HostTable host, const char* name) -> const char* {
        for (const message::Pair& option : services_of(host).options) {
            if (option.name == text_of(name)) {
                return option.value.c_str();
            }
        }
        return nullptr;
    },
};

constexpr gharial_host_perf perf_table{
    .size = sizeof perf_table,
    .declare_event =
        [](HostTable host, uint32_t event, uint32_t counter, uint32_t flags, const void* attr, uint32_t size) {
            add_description(host, record::PerfEvent{event, counter, flags, byte_text(attr, size)});
        },
    .bind_ids = [](HostTable host, uint32_t event, const uint64_t* ids,
                   uint32_t count) { if_open(host, [=](Emitter& emitter) {
                                         emitter.perf_ids(event, {ids, count});
                                     }); },
    .trace_format =
        [](HostTable host, uint32_t kind, const char* text) {
            add_description(host, record::TraceFormat{kind, text_of(text)});
        },
    .existing_thread =
        [](HostTable host, int32_t pid, int32_t tid, const char* image, const char* name) {
            add_description(host, record::ExistingThread{pid, tid, name_text(image), name_text(name)});
        },
    .existing_maps =
        [](HostTable host, int32_t pid, const char* lines) {
            if_open(host, [=](Emitter& emitter) { emitter.maps(pid, text_of(lines)); });
        },
    .build_id =
        [](HostTable host, const char* path, uint64_t inode, const std::uint8_t* id, uint32_t size) {
            add_description(host, record::BuildId{name_text(path), inode, byte_text(id, size)});
        },
    .cpu_state =
        [](HostTable host, uint32_t cpu, uint32_t online) {
            add_description(host, record::CpuState{now(), cpu, online});
        },
    .want_kernel_symbols = [](HostTable host) { services_of(host).opened.wants_kernel_symbols = 1; },
    .set_sample_rate = [](HostTable host, uint32_t rate) { services_of(host).opened.sample_rate = rate; },
    .set_attribute =
        [](HostTable host, const char* name, const char* value) {
            services_of(host).opened.attributes.push_back(
                {std::string(name_text(name)), std::string(name_text(value))});
        },
    .lost_in_kernel = [](HostTable host, uint64_t count) { count_claimed_loss(host, apc::LossCause::kernel, count); },
    .aux_timer =
        [](HostTable host, uint64_t rate, uint64_t ticks, uint64_t host_time) {
            add_description(host, record::AuxTimer{host_time, ticks, rate});
        },
};

constexpr gharial_host_raw raw_table{
    .size = sizeof raw_table,
    .reserve = [](HostTable host, uint32_t kind, uint32_t channel, uint64_t position, uint32_t size,
                  uint32_t flags) -> void* {
        auto& emitter = services_of(host).emitter;
        return emitter ? emitter->reserve_raw(kind, {channel, 0, position}, size, flags) : nullptr;
    },
    .commit = [](HostTable host, uint32_t size) { if_open(host, [=](Emitter& emitter) { emitter.commit_raw(size); }); },
    .open_stream =
        [](HostTable host, uint32_t stream, const char* greeting) {
            add_description(host, record::StreamOpened{stream, name_text(greeting)});
        },
    .close_stream = [](HostTable host, uint32_t stream) { add_description(host, record::StreamClosed{stream}); },
};

constexpr gharial_host_spans spans_table{
    .size = sizeof spans_table,
    .name_queue =
        [](HostTable host, uint32_t queue, const char* name) {
            add_description(host, record::QueueName{queue, name_text(name)});
        },
    .emit = [](HostTable host,
               const gharial_span* span) { if_open(host, [=](Emitter& emitter) { emit_span(emitter, span); }); },
};

std::shared_ptr<const Seam> seam_of(HostTable host) {
    return services_of(host).seam;
}

constexpr gharial_host_system system_table{
    .size = sizeof system_table,
    .open =
        [](HostTable host, const char* path, int32_t flags) {
            const auto seam = seam_of(host);
            return seam->calls->open(seam->root + std::string(text_of(path)), flags);
        },
    .close = [](HostTable host, int32_t fd) { return seam_of(host)->calls->close(fd); },
    .read = [](HostTable host, int32_t fd, void* buffer, uint64_t size,
               int64_t offset) { return seam_of(host)->calls->read(fd, buffer, size, offset); },
    .write = [](HostTable host, int32_t fd, const void* buffer, uint64_t size,
                int64_t offset) { return seam_of(host)->calls->write(fd, buffer, size, offset); },
    .ioctl = [](HostTable host, int32_t fd, uint32_t request,
                std::uintptr_t argument) { return seam_of(host)->calls->ioctl(fd, request, argument); },
    .map = [](HostTable host, int32_t fd, uint64_t offset, uint64_t size, int32_t protection,
              void** address) { return seam_of(host)->calls->map(fd, offset, size, protection, address); },
    .unmap = [](HostTable host, void* address, uint64_t size) { return seam_of(host)->calls->unmap(address, size); },
    .perf_event_open =
        [](HostTable host, void* attr, int32_t pid, int32_t cpu, int32_t group_fd, uint32_t flags) {
            return seam_of(host)->calls->perf_event_open(attr, pid, cpu, group_fd, flags);
        },
};

constexpr gharial_host_wake wake_table{
    .size = sizeof wake_table,
    .watch =
        [](HostTable host, int32_t fd, uint32_t events) {
            if (auto& schedule = services_of(host).schedule) {
                schedule->watch(fd, static_cast<short>(events));
            }
        },
    .unwatch =
        [](HostTable host, int32_t fd) {
            if (auto& schedule = services_of(host).schedule) {
                schedule->unwatch(fd);
            }
        },
};

} // namespace

const void* host_extension(std::string_view id) {
    static constexpr std::pair<std::string_view, const void*> tables[] = {
        {GHARIAL_EXT_SYSTEM, &system_table},   {GHARIAL_EXT_CLOCK, &clock_table}, {GHARIAL_EXT_CPUS, &cpus_table},
        {GHARIAL_EXT_DOCTOR, &doctor_table},   {GHARIAL_EXT_GAPS, &gaps_table},   {GHARIAL_EXT_NAMES, &names_table},
        {GHARIAL_EXT_OPTIONS, &options_table}, {GHARIAL_EXT_PERF, &perf_table},   {GHARIAL_EXT_RAW, &raw_table},
        {GHARIAL_EXT_SPANS, &spans_table},     {GHARIAL_EXT_WAKE, &wake_table},
    };
    for (const auto& [name, table] : tables) {
        if (name == id) {
            return table;
        }
    }
    return nullptr;
}

} // namespace gharial::core
