#pragma once

#include "tools/barman/dump_record.hpp"
#include "tools/barman/itm_packets.hpp"
#include "tools/capture/mapped_bytes.hpp"

#include <memory>

namespace gharial::tools::barman {

/// All that could be read of a dump.
struct Dump {
    DumpHeader header;
    std::vector<DumpRecord> records; ///< as they were written
    std::uint64_t damaged = 0;       ///< places at which one or more records are left out
    std::uint64_t overflows = 0;     ///< of the ITM
    bool is_cut = false;
    std::vector<std::string> notes;

    MappedBytes file; ///< the records point into these two
    std::unique_ptr<ItmTrace> itm;
};

/// Finds the header wherever it lies. Throws an Error if there is none, or no record.
Dump read_dump(const std::string& path);

} // namespace gharial::tools::barman
