#pragma once

#include "core/base/console.hpp"
#include "core/buffer/perf_records.hpp"
#include "core/capture/file_destination.hpp"
#include "core/config/session.hpp"
#include "core/flight/context.hpp"

#include <deque>
#include <functional>

namespace gharial::core {

/// Streams to one capture after another. Each opens alone, and each datum is in exactly one.
class RotatingDestination final : public Destination {
public:
    struct Setup {
        RotationPlan plan;
        std::string root;
        int wake_fd = -1;
        std::function<FrameSink&()> open_next; ///< may throw Error
        std::function<void(std::int32_t provider)> ask_to_restate;
    };

    RotatingDestination(const CaptureInfo& info, std::uint64_t start, FrameSink& first, Setup setup, Console& console);

    void take(std::int32_t source, const Record& record) override;
    void begin() override { current_->begin(); }
    std::optional<apc::Ending> attend(std::uint64_t time, bool is_tick) override;
    void finish(std::uint64_t time, const apc::Ending& ending) override;
    std::string progress() const override { return current_->progress(); }

private:
    struct Source {
        Source();

        Context context;
        PerfEvents events;
    };

    void take_description(std::int32_t source, const Record& record);
    void divide_perf_data(std::int32_t source, const Record& record);
    void rotate(std::uint64_t time, std::string cause);
    void finish_previous();

    const CaptureInfo& info_;
    Setup setup_;
    Console& console_;
    std::deque<Source> sources_; ///< by provider
    RecordList host_records_;
    std::vector<std::byte> scratch_;

    std::unique_ptr<StreamingDestination> current_;
    const FrameSink* current_file_;
    std::uint64_t current_start_;
    std::uint64_t current_data_bytes_ = 0;
    std::uint64_t due_;
    /// Stays open for data from before current_start_ that is still on its way.
    std::unique_ptr<StreamingDestination> previous_;
    std::string previous_cause_;
};

} // namespace gharial::core
