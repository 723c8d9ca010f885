#pragma once

#include "core/apc/ending.hpp"
#include "core/base/clock.hpp"
#include "core/buffer/records.hpp"

namespace gharial::core {

/// Data reaches the recorder up to one tick of its provider and one of the writer after it happened.
constexpr std::uint64_t delivery_time = 250 * millisecond;

/// Where a recording's records go: each buffer mode is one of these.
class Destination : public RecordSink {
public:
    /// Every provider has started.
    virtual void begin() = 0;

    /// After each drain; `is_tick` ten times a second. Says why, if the recording must end.
    virtual std::optional<apc::Ending> attend(std::uint64_t time, bool is_tick) = 0;

    /// False if this mode has no dumps.
    virtual bool request_dump(std::uint64_t /*time*/, const std::string& /*cause*/) { return false; }

    virtual void finish(std::uint64_t time, const apc::Ending& ending) = 0;

    /// For the status line: "1.2 MiB".
    virtual std::string progress() const = 0;
};

} // namespace gharial::core
