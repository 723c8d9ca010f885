#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gharial::core {

/// Where a capture's frames go: a file, or a client. After a failure it keeps what it took, and takes no more.
class FrameSink {
public:
    FrameSink() = default;
    FrameSink(const FrameSink&) = delete;
    FrameSink& operator=(const FrameSink&) = delete;
    virtual ~FrameSink() = default;

    enum class Then { more, flush, end };
    /// Whole frames, each after its length. After a flush, a reader can have all that was written.
    virtual void write(std::string_view frames, Then then) = 0;

    virtual bool takes_unpacked_perf_data() const { return false; }
    virtual std::uint64_t size() const = 0;
    virtual const std::optional<std::string>& failure() const = 0;
};

} // namespace gharial::core
