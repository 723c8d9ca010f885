#pragma once

#include "core/base/unique_fd.hpp"
#include "tools/capture/mapped_bytes.hpp"

namespace gharial::tools {

/// Bounded room in one temporary file that has no name. The file is made when room is first asked for.
class Spool {
public:
    static constexpr std::uint64_t capacity = std::uint64_t{4} << 30U;

    struct Extent {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };

    /// These two throw an Error if there is no room.
    Extent reserve(std::uint64_t size);
    void write(std::uint64_t offset, std::string_view bytes);

    /// All of the extent must have been written.
    MappedBytes map(Extent extent) const { return {file_.get(), extent.offset, extent.size}; }

private:
    core::UniqueFd file_;
    std::uint64_t used_ = 0;
};

} // namespace gharial::tools
