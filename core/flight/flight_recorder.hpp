#pragma once

#include "core/base/console.hpp"
#include "core/capture/destination.hpp"
#include "core/flight/dump.hpp"
#include "core/flight/triggers.hpp"

#include <functional>
#include <future>

namespace gharial::core {

/// Keeps the last seconds in bounded memory. A trigger writes them to NAME-1.apc, NAME-2.apc and so on while
/// recording goes on; the last window goes to the capture's own data file.
class FlightRecorder final : public Destination {
public:
    struct Setup {
        FlightPlan plan;
        std::string output;
        bool compress = false;
        std::string root;
        std::function<void(std::int32_t provider)> ask_to_restate;
    };

    /// Throws Error.
    FlightRecorder(const CaptureInfo& info, std::uint64_t start, FrameSink& file, Setup setup, Console& console);

    void take(std::int32_t source, const Record& record) override;
    void begin() override {}
    std::optional<apc::Ending> attend(std::uint64_t time, bool is_tick) override;
    bool request_dump(std::uint64_t time, const std::string& cause) override;
    void finish(std::uint64_t time, const apc::Ending& ending) override;
    std::string progress() const override;

private:
    struct Request {
        std::uint64_t from, time, to;
        std::string cause;
    };
    struct Written {
        std::string message;
        std::vector<std::string> warnings;
    };

    std::uint64_t window_start(std::uint64_t trigger_time) const;
    std::size_t bytes_held() const;
    void forget_oldest_of(History& history);
    void cross_threshold(std::uint64_t time, const std::string& cause);
    void add_request(Request request);
    Dump take_window(const Request& request);
    std::string next_dump_path();
    void start_dump();
    void report_dump();

    const CaptureInfo& info_;
    std::uint64_t start_;
    FrameSink& file_;
    Setup setup_;
    Console& console_;
    Triggers triggers_;
    std::vector<History> histories_; ///< by provider
    RecordList host_records_;
    std::deque<Request> requests_;
    std::future<Written> writing_;
    std::uint64_t dumps_ = 0;         ///< requested
    std::uint64_t covered_until_ = 0; ///< the end of the last dump requested
    std::uint64_t last_number_ = 0;
    bool has_refused_dump_ = false;
};

} // namespace gharial::core
