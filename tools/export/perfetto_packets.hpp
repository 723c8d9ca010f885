#pragma once

#include "tools/capture/records.hpp"
#include "tools/export/proto_message.hpp"
#include "tools/output/output_file.hpp"

namespace gharial::tools {

/// A Perfetto trace's packets, all on one sequence.
class PacketWriter {
public:
    /// `start` is the clock's reading at time 0. `sampled` names what the samples count.
    PacketWriter(OutputFile& file, std::int64_t start, std::string_view sampled);

    /// On the trace's clock, which cannot be negative.
    std::int64_t timestamp(Time time) const;

    void write(Time time, std::uint32_t field, const ProtoMessage& payload);
    /// For a payload that holds its own times.
    void write(std::uint32_t field, const ProtoMessage& payload);

    /// The entry goes with the next packet that has a time.
    void intern(std::uint32_t table, const ProtoMessage& entry) { interned_.message(table, entry); }
    void intern(std::uint32_t table, std::uint64_t id, std::string_view text);

private:
    void finish_packet(std::uint32_t field, const ProtoMessage& payload);

    OutputFile& file_;
    std::int64_t start_;
    ProtoMessage interned_;
    ProtoMessage packet_;
    ProtoMessage framed_;
};

/// Without overflow, whatever a damaged capture says.
Time time_after(Time time, std::int64_t duration);

} // namespace gharial::tools
