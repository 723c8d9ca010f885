#pragma once

#include "tools/export/perfetto_packets.hpp"
#include "tools/report/observer.hpp"

namespace gharial::tools {

/// Samples, with each stack, frame and binary sent once.
class PerfettoSamples {
public:
    PerfettoSamples(PacketWriter& packets, const Catalog& catalog) : packets_(packets), catalog_(catalog) {}

    void add(const ProfileSample& sample);

private:
    std::uint64_t callstack(StackId stack);
    std::uint64_t frame(FunctionId function);
    std::uint64_t mapping(const std::string& binary);

    PacketWriter& packets_;
    const Catalog& catalog_;
    std::vector<bool> sent_stacks_;
    std::vector<bool> sent_functions_;
    std::map<std::string, std::uint64_t> mappings_;
    std::map<std::int32_t, std::uint64_t> totals_; ///< of the periods, by CPU
    ProtoMessage message_;
};

} // namespace gharial::tools
