#pragma once

#include "tools/capture/records.hpp"

#include <vector>

namespace gharial::tools {

/// Receives a capture's records in file order, which is not time order.
class Sink {
public:
    Sink() = default;
    Sink(const Sink&) = delete;
    Sink& operator=(const Sink&) = delete;
    virtual ~Sink() = default;

    virtual void on_summary(const Summary& /*summary*/) {}
    /// Each of the summary's, before the summary itself.
    virtual void on_attribute(std::string_view /*name*/, std::string_view /*value*/) {}
    virtual void on_core(std::int32_t /*cpu*/, std::string_view /*name*/) {}
    virtual void on_event(const PerfEvent& /*event*/) {}
    virtual void on_event_id(std::uint64_t /*id*/, std::int32_t /*key*/) {}
    virtual void on_trace_format(std::string_view /*text*/) {}
    virtual void on_trace_page_header(std::string_view /*text*/) {}
    virtual void on_kernel_symbols(std::string_view /*lines*/) {}
    virtual void on_kernel_build_id(std::string_view /*id*/) {}

    virtual void on_map(const MapRecord& /*map*/) {}
    virtual void on_name(const NameRecord& /*name*/) {}
    virtual void on_fork(const ForkRecord& /*fork*/) {}
    virtual void on_exit(Task /*task*/, Time /*time*/, std::int32_t /*cpu*/) {}
    virtual void on_switch(const SwitchRecord& /*change*/) {}
    virtual void on_sample(const Sample& /*sample*/) {}
    virtual void on_aux(const AuxRecord& /*notice*/) {}
    virtual void on_aux_data(std::string_view /*bytes*/) {}
    /// Only in a capture without gharial's own stream: in one with it, on_loss covers these.
    virtual void on_perf_loss(Time /*time*/, std::int32_t /*cpu*/, std::uint64_t /*count*/) {}

    /// Once for each value: a float's integer copy is left out.
    virtual void on_value(const ValuePlace& /*place*/, const Number& /*value*/) {}
    virtual void on_gap(const ValuePlace& /*place*/) {}

    /// Any external stream but gharial's own, greeting included, in pieces of any size. A closed id may be used again.
    virtual void on_stream_data(std::int32_t /*stream*/, std::string_view /*bytes*/) {}
    virtual void on_stream_closed(std::int32_t /*stream*/) {}

    virtual void on_own_stream() {}
    virtual void on_provider(const ProviderRecord& /*provider*/) {}
    virtual void on_grant(const GrantRecord& /*grant*/) {}
    virtual void on_instance(const InstanceRecord& /*instance*/) {}
    virtual void on_task_name(Task /*task*/, std::string_view /*name*/) {}
    virtual void on_loss(const LossRecord& /*loss*/) {}
    virtual void on_power_off(const PowerOffRecord& /*interval*/) {}
    virtual void on_queue(const QueueRecord& /*queue*/) {}
    virtual void on_span(const SpanRecord& /*span*/) {}
    virtual void on_clock(std::int32_t /*provider*/, std::int64_t /*its_time*/, Time /*time*/) {}
    virtual void on_sampler(std::int32_t /*key*/) {}
    virtual void on_build_id(const BuildIdRecord& /*file*/) {}
    virtual void on_note(std::int32_t /*provider*/, std::string_view /*text*/) {}
    virtual void on_estimated(std::int32_t /*key*/) {}
    virtual void on_command(const std::vector<std::string>& /*words*/) {}
    virtual void on_dump(const Moment& /*trigger*/) {}
    virtual void on_end(const EndRecord& /*end*/) {}
};

/// Several sinks that share one pass over the file.
class Sinks {
public:
    /// Null ones are left out.
    Sinks(std::initializer_list<Sink*> sinks) : sinks_(sinks) { std::erase(sinks_, nullptr); }

    template <typename Method, typename... Arguments>
    void send(Method method, const Arguments&... arguments) const {
        for (Sink* sink : sinks_) {
            (sink->*method)(arguments...);
        }
    }

private:
    std::vector<Sink*> sinks_;
};

} // namespace gharial::tools
