#pragma once

#include "core/apc/capture_info.hpp"
#include "core/apc/own_writer.hpp"
#include "core/buffer/records.hpp"

namespace gharial::core {

/// One provider's counter values, as block counter frames and the records that go beside them.
class ValueEncoder {
public:
    ValueEncoder(const CaptureInfo& info, const CapturedProvider& provider, FrameBuffer& out, OwnWriter& own);

    /// 0 for GHARIAL_ALL, and for a counter that was refused.
    std::int32_t key_of(std::uint32_t counter) const { return counter < counters_.size() ? counters_[counter].key : 0; }

    void write(std::int64_t time, std::span<const gharial_value> values);
    void write_failed_read(std::int64_t time);

private:
    struct Counter {
        std::int32_t key;
        double scale;   ///< of the integer copy
        bool is_exact;  ///< its values go in floats records too
        bool is_polled; ///< not a source of samples
        bool is_estimated = false;
    };

    /// Returns how many values there are, gaps aside.
    std::size_t write_beside(std::int64_t time, std::span<const gharial_value> values);

    std::vector<Counter> counters_;
    FrameBuffer& out_;
    OwnWriter& own_;
};

} // namespace gharial::core
