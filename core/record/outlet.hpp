#pragma once

#include "core/apc/capture_info.hpp"
#include "core/apc/frame_sink.hpp"
#include "core/base/clock.hpp"

namespace gharial::core {

/// The longest time between two flushes. With a provider's own tick, data reaches the disk within 250 ms.
constexpr std::uint64_t longest_tick = 100 * millisecond;

/// Whoever a recording is for: a directory, or a client. Calls come in this order.
class Outlet {
public:
    Outlet() = default;
    Outlet(const Outlet&) = delete;
    Outlet& operator=(const Outlet&) = delete;
    virtual ~Outlet() = default;

    /// A path, or "the client".
    virtual std::string name() const = 0;
    virtual bool is_local() const = 0;

    /// The recording begins to wait for its process.
    virtual void announce_wait() {}
    /// Takes what describes the capture. Throws Error.
    virtual FrameSink& open(const CaptureInfo& info) = 0;
    /// The recording ended before it began. Throws Error if an empty capture would cost the user another.
    virtual void check_early_end(const std::string& /*cause*/) const {}
    /// Nothing can refuse any more. Throws Error.
    virtual void begin() {}

    /// Of all that its sinks have taken.
    virtual std::uint64_t size() const = 0;
    virtual const std::optional<std::string>& failure() const = 0;

    /// Ready when `attend` has work; -1 if it never has.
    virtual int fd() const { return -1; }
    /// When `attend` is next due, whatever `fd` says.
    virtual std::uint64_t next_attention() const { return UINT64_MAX; }
    /// Gives a cause if the recording must end.
    virtual std::optional<std::string> attend() { return std::nullopt; }
    /// While it is, data stays in the providers' buffers, which count what they lose.
    virtual bool is_backed_up() const { return false; }

    /// The providers have stopped, so writes may now wait.
    virtual void begin_last_writes() {}
};

} // namespace gharial::core
