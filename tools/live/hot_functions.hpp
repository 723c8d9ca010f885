#pragma once

#include "tools/capture/capture.hpp"
#include "tools/capture/kept_files.hpp"
#include "tools/live/live_processes.hpp"
#include "tools/symbols/kernel_symbols.hpp"
#include "tools/symbols/symbol_options.hpp"

namespace gharial::tools {

/// Where the samples of a stretch of time fell.
struct Profile {
    struct Counts {
        std::uint64_t self = 0;
        std::uint64_t total = 0;
    };

    std::map<std::pair<std::string, std::string>, Counts> functions; ///< by name and binary
    std::uint64_t samples = 0;                                       ///< but for the idle task's
    std::uint64_t idle = 0;

    void add(const Profile& other);
};

/// Names samples as they arrive. Its symbols and processes are made afresh from time to time, so it does not grow.
class HotFunctions final : public Sink {
public:
    /// `fetched` is a directory that is laid out as a capture's, or empty.
    HotFunctions(const Capture& capture, SymbolOptions options, std::string fetched);
    ~HotFunctions() override;

    /// Counts the samples that have waited long enough for other CPUs' records, or with `is_last` all. Throws Error.
    void catch_up(bool is_last = false);
    /// What was counted since the last call.
    Profile take();

    std::vector<MappedFile> sampled_files(const Profile& profile) const;
    /// Whether a file that is certainly the same is on this machine.
    bool has_copy_of(const MappedFile& file) const;
    std::vector<std::string> warnings() const;
    void reload_symbols();
    /// Between intervals: drops history, and heeds files that have come or grown.
    void tidy();

    const std::vector<std::string>& sampled_events() const { return sampled_events_; }

    void on_sample(const Sample& sample) override;
    void on_event(const PerfEvent& /*event*/) override { samplers_.reset(); }
    void on_sampler(std::int32_t /*key*/) override { samplers_.reset(); }
    void on_map(const MapRecord& map) override {
        note(map.time);
        processes_.add(map);
    }
    void on_name(const NameRecord& name) override {
        note(name.time);
        processes_.add(name);
    }
    void on_fork(const ForkRecord& fork) override {
        note(fork.time);
        processes_.add(fork);
    }
    void on_exit(Task task, Time time, std::int32_t /*cpu*/) override {
        note(time);
        processes_.add_exit(task, time);
    }
    void on_build_id(const BuildIdRecord& file) override { processes_.add(file); }
    void on_kernel_symbols(std::string_view lines) override;
    void on_kernel_build_id(std::string_view id) override { kernel_.on_kernel_build_id(id); }
    void on_stream_data(std::int32_t stream, std::string_view bytes) override { kept_.on_stream_data(stream, bytes); }
    void on_stream_closed(std::int32_t stream) override;

private:
    struct Symbols;
    struct HeldSample {
        Sample sample; ///< its views are set when it is counted
        std::vector<std::uint64_t> callchain;
        std::string registers;
        std::string stack;

        std::size_t size() const { return sizeof *this + 8 * callchain.size() + registers.size() + stack.size(); }
    };

    void note(Time time) { latest_ = std::max(latest_, time); }
    void count_until(Time horizon);
    void count(HeldSample& held);
    void collect();

    const Capture& capture_;
    SymbolOptions options_;
    std::string fetched_;
    LiveProcesses processes_;
    KernelSymbols kernel_;
    KeptFiles kept_;
    std::unique_ptr<Symbols> symbols_; ///< null until a sample needs them
    std::uint64_t symbols_due_ = 0;    ///< for reloading

    std::optional<std::set<std::int32_t>> samplers_;
    std::vector<std::string> sampled_events_;
    std::vector<HeldSample> held_;
    std::size_t held_bytes_ = 0;
    Time latest_ = before_start;
    std::deque<std::pair<std::uint64_t, Time>> horizons_; ///< from when each holds
    std::uint64_t kernel_symbols_end_ = 0;
    Profile profile_;
};

} // namespace gharial::tools
