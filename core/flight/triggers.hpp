#pragma once

#include "core/apc/capture_info.hpp"
#include "core/buffer/records.hpp"
#include "core/config/session.hpp"

#include <set>

namespace gharial::core {

/// Watches values for the crossing of a threshold. A series that stays beyond it fires once.
class Triggers {
public:
    /// Throws Error if a trigger's counter is not being recorded.
    Triggers(const std::vector<Trigger>& triggers, const CaptureInfo& info);

    /// The cause, if one of these values crossed.
    std::optional<std::string> check(std::int32_t source, std::span<const gharial_value> values);

private:
    struct Watch {
        Trigger trigger;
        std::int32_t source;
        std::uint32_t counter;
        double multiplier;
        std::set<std::tuple<std::uint32_t, std::int32_t, std::int32_t>> beyond; ///< instance, pid and tid
    };
    std::vector<Watch> watches_;
};

} // namespace gharial::core
