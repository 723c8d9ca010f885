#pragma once

#include "core/apc/capture_info.hpp"
#include "core/apc/ending.hpp"
#include "core/apc/frame_sink.hpp"
#include "core/flight/history.hpp"

namespace gharial::core {

/// One window of the flight recorder, with all that it needs to open alone.
struct Dump {
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    std::uint64_t trigger_time = 0;
    std::string cause;
    std::optional<apc::Ending> ending; ///< the recording ended, so the providers' last reads belong in it
    std::vector<History::Snapshot> providers;
    RecordList host_records;
};

/// Replays the window as a capture of its own. Returns warnings, which are in the capture too.
std::vector<std::string> write_dump(const Dump& dump, const CaptureInfo& info, const std::string& root,
                                    FrameSink& file);

} // namespace gharial::core
