#pragma once

#include "plugins/annotate/source.hpp"
#include "sdk/annotate/src/layout.h"

#include <set>

namespace gharial::annotate {

/// Which programs belong in this capture. Every program offers itself to every recorder.
class RingTargets {
public:
    explicit RingTargets(const Context& context);

    /// `pid` is the kernel's word, and 0 outside our pid namespace. One that has ended without a trace is included.
    bool include(std::int32_t pid, const gharial_link_hello& hello) const;

private:
    bool is_in_cgroup(std::int32_t pid) const;
    /// Nothing if it, or an ancestor, has gone.
    std::optional<bool> is_descendant(std::int32_t pid) const;

    const Host& host_;
    std::set<std::int32_t> pids_;       ///< empty for all
    std::optional<std::string> cgroup_; ///< from its hierarchy's top, between slashes
};

} // namespace gharial::annotate
