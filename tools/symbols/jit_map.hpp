#pragma once

#include <cstdint>
#include <map>
#include <string_view>

namespace gharial::tools {

/// A perf map: lines of "START SIZE NAME" in hexadecimal. A JIT reuses memory, so later lines override earlier ones.
class JitMap {
public:
    JitMap() = default;
    /// `text` must outlive this.
    explicit JitMap(std::string_view text);

    /// Empty if no line covers the address.
    std::string_view find(std::uint64_t address) const;

    std::uint64_t malformed_lines() const { return malformed_lines_; }

private:
    struct Piece {
        std::uint64_t end;
        std::string_view name;
    };

    void split_at(std::uint64_t address);

    std::map<std::uint64_t, Piece> pieces_; ///< by start; none overlap
    std::uint64_t malformed_lines_ = 0;
};

} // namespace gharial::tools
