#pragma once

#include "tools/capture/manifest.hpp"
#include "tools/capture/regular_file.hpp"
#include "tools/sampler/call_names.hpp"
#include "tools/sampler/record_splitter.hpp"

#include <functional>

namespace gharial::tools {

struct Report;

/// The thread sampler's part of a capture, or all of a file that it wrote. As a sink it takes the first pass.
class SamplerSource final : public RecordSplitter {
public:
    /// Gives a sink the capture's streams.
    using Feed = std::function<void(Sink&)>;

    explicit SamplerSource(bool is_file) : is_file_(is_file) {}

    /// Whether it starts as the sampler's files do.
    static bool wrote(const std::string& path);
    static void feed_file(const RegularFile& file, Sink& sink);

    bool is_file() const { return is_file_; }
    bool has_data() const { return is_file_ || has_records_; }

    /// After the first pass, which ended so: adds the provider, its counters and its events.
    void declare(const Outcome& first_pass, Manifest& manifest, CaptureIndex& index, Sink& names);
    void name_calls_with(CallNames names) { names_ = std::move(names); }

    void replay(const Feed& feed, const CaptureIndex& index, const Sinks& sinks, Depth depth, Outcome& outcome) const;

    /// Gives threads the switches that it counted, where nothing else has.
    static void add_switches(Report& report);

private:
    void on_record(Task from, const gharial_record& record, Cursor payload) override;

    bool is_file_;
    bool has_records_ = false;
    bool has_wall_time_ = false;
    bool has_cpu_time_ = false;
    bool has_allocations_ = false;
    bool is_the_profile_ = false;
    std::optional<Summary> heading_;
    Time last_possible_ = Time{1} << 55;
    CallNames names_;
};

} // namespace gharial::tools
