#pragma once

#include "tools/capture/cursor.hpp"
#include "tools/capture/pass.hpp"

namespace gharial::tools {

/// Decodes perf data frames: the kernel's records, with each 64-bit word packed.
class PerfFrameDecoder {
public:
    explicit PerfFrameDecoder(Pass& pass) : pass_(pass) {}

    void decode(Cursor& frame);

private:
    struct Header {
        std::uint32_t type;
        std::uint16_t misc;
        std::int32_t cpu;
    };

    bool wanted(std::uint32_t type) const;
    void decode_record(Cursor& block, std::int32_t cpu);
    const PerfEvent* owner(bool is_sample) const;
    Time relative(std::uint64_t perf_time);
    void decode_sample(const Header& header, const PerfEvent& event);
    void decode_side_band(const Header& header, const PerfEvent& event);

    Pass& pass_;
    std::uint64_t start_ = 0;
    std::vector<std::uint64_t> words_;
    std::vector<Reading> readings_;
};

} // namespace gharial::tools
