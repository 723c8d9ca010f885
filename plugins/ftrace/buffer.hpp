#pragma once

#include "plugins/ftrace/ledger.hpp"
#include "plugins/ftrace/selection.hpp"

namespace gharial::ftrace {

/// A ring buffer of the kernel's, and its controls: an instance of our own, or the top level, which is shared and so is
/// changed through the ledger. It records nothing for us until `start`.
class Buffer {
public:
    /// Nothing if this kernel makes no instances.
    static std::optional<Buffer> make_private(const Folder& top, Ledger& ledger);
    /// Throws Busy if someone else is tracing there.
    static Buffer share_top(const Folder& top, Ledger& ledger, const Settings& settings);

    const Folder& folder() const { return folder_; }
    bool is_private() const { return shared_through_ == nullptr; }

    /// Its clock, size and options. Call it before anything is enabled.
    void prepare(const Settings& settings, int cpus);
    /// Whether it will wake us at the watermark.
    bool set_watermark(std::int64_t percent);
    /// Whether it will also get what programs write to the top-level trace_marker.
    bool can_copy_markers() const { return is_private() && folder_.has("options/copy_trace_marker"); }
    void copy_markers() { copies_markers_ = true; }

    /// Why the event is not on; empty if it is. Filters that the kernel refuses are taken out.
    std::string enable(Event& event, bool is_filtered_by_agent);
    int set(const std::string& file, const std::string& value);
    int set_option(const std::string& name, bool is_on);
    int set_entries(const std::string& file, const std::string& words, Words* refused = nullptr);

    void start();
    void stop();

    /// What we take from it.
    Events events;

private:
    Buffer(Folder folder, Ledger* shared_through) : folder_(std::move(folder)), shared_through_(shared_through) {}
    void set_clock_and_size(const Settings& settings, int cpus);
    void set_options(const Settings& settings);
    void lift_limits();
    std::string apply_filters(Event& event);

    Folder folder_;
    Ledger* shared_through_;
    File frees_when_closed_;
    bool copies_markers_ = false;
    bool has_unwanted_limits_ = false;
    bool is_started_ = false;
};

/// "group/name" of each event that is on in that buffer.
Words enabled_events(const Folder& buffer);

/// The top-level tracer if it is someone else's; else empty.
std::string foreign_tracer(const Folder& top, Ledger& ledger);

} // namespace gharial::ftrace
