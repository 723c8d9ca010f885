#pragma once

#include "tools/barman/dump_header.hpp"

namespace gharial::tools::barman {

constexpr std::uint32_t no_core = UINT32_MAX;
constexpr std::uint64_t no_value = UINT64_MAX; ///< as a time: that of the last record

/// Each kind fills the fields that it has. The views point into the dump.
struct DumpRecord {
    enum class Kind : std::uint8_t {
        sample = 1,
        sample_with_pc,
        task_switch,
        custom_counter,
        annotation,
        halt,
        hardware_pc, ///< from the DWT, with neither time nor task
    };
    enum Annotation : std::uint8_t { string, marker, channel_name, group_name };

    Kind kind = Kind::sample;
    std::uint8_t detail = 0; ///< a switch's reason, an Annotation, or whether a halt begins
    std::uint32_t core = 0;
    std::optional<std::uint32_t> task;
    std::uint32_t id = 0; ///< of the series or the channel
    std::uint32_t group = 0;
    std::uint32_t colour = 0;
    std::uint64_t time = no_value;
    std::uint64_t value = 0; ///< the PC, or the series'
    std::string_view data;   ///< a text; or a sample's totals, then its pairs of series and value

    bool has_pc() const { return kind == Kind::sample_with_pc || kind == Kind::hardware_pc; }
};

/// Nothing if the bytes are no record of this header's, or `in` ran out.
std::optional<DumpRecord> decode_record(TargetBytes& in, const DumpHeader& header);

} // namespace gharial::tools::barman
