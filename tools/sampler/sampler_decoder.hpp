#pragma once

#include "tools/sampler/thread_run.hpp"

namespace gharial::tools {

/// One pass over the thread sampler's records, which it sends on as a capture's own.
class SamplerDecoder final : public RecordSplitter {
public:
    struct Setting {
        Depth depth = Depth::everything;
        bool is_file = false;
        bool describes_processes = false; ///< false where perf's records do
    };

    SamplerDecoder(SamplerPass pass, Setting setting) : pass_(std::move(pass)), setting_(setting) {}

    /// Ends what is open, and says how the sampling went.
    void finish();

    Time latest() const { return pass_.latest; }
    /// A thread whose data ends before its stop.
    std::optional<Task> unstopped() const { return unstopped_; }

private:
    using Key = std::pair<std::int32_t, std::int32_t>; ///< a pid and a tid

    struct Running {
        ThreadRun run;
        bool may_end = false;
    };
    struct Rate {
        std::uint64_t runs = 0;
        std::uint64_t ticks = 0;
        double seconds = 0;
    };

    void on_record(Task from, const gharial_record& record, Cursor payload) override;
    void add_process(std::int32_t pid, std::int32_t parent, const gharial_sampler_process& process);
    void add_image(std::int32_t pid, std::uint32_t id_size, Cursor payload);
    void add_readings(Task from, std::uint32_t flags, Cursor payload);
    void add_end(Task from, bool is_final, std::uint64_t lost);
    void end_run(std::map<Key, Running>::iterator running);
    void send_loss(apc::LossCause cause, std::uint64_t count) const;
    void send_rates() const;

    SamplerPass pass_;
    Setting setting_;
    std::map<Key, Running> running_;
    std::map<Key, std::string> names_;
    std::map<std::pair<std::uint32_t, std::uint64_t>, Rate> rates_; ///< by flags and period
    std::optional<Task> unstopped_;
};

} // namespace gharial::tools
