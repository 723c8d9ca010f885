#pragma once

#include "core/apc/perf_folder.hpp"
#include "core/apc/used_symbols.hpp"

#include <functional>

namespace gharial::core {

/// Turns a capture's frames into those that a compressed capture stores: perf data is folded, and kernel symbols
/// are only those in use.
class Condenser {
public:
    using Take = std::function<void(std::string_view frames)>;

    /// Only a capture's last frame may be unfinished. After `is_flush`, what was given out lacks no symbol.
    void condense(std::string_view frames, bool is_flush, const Take& take);

private:
    /// False if the frame is to be stored as it is.
    bool absorb(std::string_view frame);
    void absorb_unpacked(Cursor body);
    bool absorb_attrs(Cursor body);
    void give_symbols(const Take& take);

    PerfFolder folder_;
    UsedSymbols symbols_;
    FrameBuffer folded_;
};

} // namespace gharial::core
