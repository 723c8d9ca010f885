#pragma once

#include "core/apc/capture_directory.hpp"
#include "core/buffer/records.hpp"
#include "tools/barman/dump.hpp"

namespace gharial::tools::barman {

/// The firmware's ELF files, and where their code ran.
class Images {
public:
    /// Throws an Error for a file that cannot be this dump's.
    Images(const std::vector<std::string>& paths, const DumpHeader& header);

    /// Tasks have different code at one address, so each must be a process of its own.
    bool differ_by_task() const;
    /// As in /proc/PID/maps, where a later line wins.
    std::string maps_of(std::optional<std::uint32_t> task) const;

    void add_notes(Dump& dump) const;
    void describe(core::RecordSink& out) const;
    void copy_into(const core::CaptureDirectory& directory) const;

private:
    struct Range {
        std::uint64_t start, end, offset;
        std::string path;
        std::optional<std::uint32_t> task; ///< of an entry in the dump's table

        bool overlaps(const Range& other) const { return start < other.end && other.start < end; }
    };

    struct File {
        std::string path;
        std::string build_id;
        MappedBytes bytes;
        bool has_symbols;
    };

    void add_file(const std::string& given, const DumpHeader& header);

    std::vector<File> files_;
    std::vector<Range> known_;   ///< in one of the files
    std::vector<Range> unknown_; ///< in an image that was not given
};

} // namespace gharial::tools::barman
