#pragma once

#include "tools/symbols/binaries.hpp"
#include "tools/symbols/code_address.hpp"
#include "tools/unwind/call_frame_info.hpp"

namespace gharial::tools {

/// Finds the rule for an instruction in whichever table of its binary has one, and remembers it.
class FrameRules {
public:
    explicit FrameRules(Binaries& binaries) : binaries_(binaries) {}

    struct Found {
        const Mapping* mapping = nullptr; ///< null: the address is not code
        const FrameRule* rule = nullptr;
        bool in_vdso = false;
    };

    Found at(const CodeAddress& code, const Architecture& architecture);

private:
    struct Tables {
        explicit Tables(const Binary& binary) : call_frames(binary) {}

        CallFrameInfo call_frames;
        std::unordered_map<std::uint64_t, std::optional<FrameRule>> rules; ///< by link-time address
    };

    const FrameRule* rule_for(FileAddress place, const Architecture& architecture);

    Binaries& binaries_;
    AddressCache<Found> cache_;
    std::map<const Binary*, Tables> tables_;
};

} // namespace gharial::tools
