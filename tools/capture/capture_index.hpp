#pragma once

#include "tools/capture/sink.hpp"
#include "tools/capture/trace_format.hpp"

#include <map>
#include <optional>
#include <set>
#include <unordered_map>

namespace gharial::tools {

/// The declarations that other records depend on. They may come anywhere in the file, so they get a pass of their own.
class CaptureIndex final : public Sink {
public:
    const std::optional<Summary>& summary() const { return summary_; }
    bool has_own_stream() const { return has_own_stream_; }

    const std::map<std::string, std::string, std::less<>>& attributes() const { return attributes_; }
    /// Of the summary; empty if it has none of that name.
    std::string_view attribute(std::string_view name) const;

    const std::map<std::int32_t, PerfEvent>& events() const { return events_; }
    const PerfEvent* event_with_id(std::uint64_t id) const;

    const std::map<std::uint64_t, TraceFormat>& trace_formats() const { return trace_formats_; }
    const std::string& trace_page_header() const { return trace_page_header_; }

    /// Empty if the capture has no format for it.
    std::string_view tracepoint_name(std::uint64_t id) const;

    /// Null unless the capture's format for that tracepoint has it.
    const TraceField* tracepoint_field(std::uint64_t id, std::string_view field) const;

    /// An event that gives a sample at each context switch, with stacks if any has them. It may be null.
    const PerfEvent* switch_event() const;

    /// The keys of the events whose samples are the profile.
    std::set<std::int32_t> samplers() const;

    /// The counters that gharial's own stream declares, by key.
    struct Granted {
        std::string name;
        std::int32_t provider = apc::no_provider;
        bool multiplexed = false;
        double multiplier = 1;
    };
    const std::map<std::int32_t, Granted>& granted() const { return granted_; }

    void on_summary(const Summary& summary) override;
    void on_attribute(std::string_view name, std::string_view value) override { attributes_.emplace(name, value); }
    void on_event(const PerfEvent& event) override { events_[event.key] = event; }
    void on_event_id(std::uint64_t id, std::int32_t key) override { keys_[id] = key; }
    void on_trace_format(std::string_view text) override;
    void on_trace_page_header(std::string_view text) override { trace_page_header_ = text; }
    void on_own_stream() override { has_own_stream_ = true; }
    void on_grant(const GrantRecord& grant) override;
    void on_sampler(std::int32_t key) override { samplers_.insert(key); }

private:
    std::optional<Summary> summary_;
    bool has_own_stream_ = false;
    std::map<std::int32_t, PerfEvent> events_;
    std::unordered_map<std::uint64_t, std::int32_t> keys_;
    std::map<std::string, std::string, std::less<>> attributes_;
    std::map<std::uint64_t, TraceFormat> trace_formats_;
    std::string trace_page_header_;
    std::map<std::int32_t, Granted> granted_;
    std::set<std::int32_t> samplers_;
};

} // namespace gharial::tools
