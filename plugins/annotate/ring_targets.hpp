#pragma once

#include "plugins/annotate/source.hpp"
#include "sdk/annotate/src/layout.h"

#include <sys/socket.h>

#include <set>

namespace gharial::annotate {

/// Which programs belong in this capture. Every program offers itself to every recorder.
class RingTargets {
public:
    enum class Verdict : std::uint8_t {
        refused,
        admitted,
        trusted, ///< and it is root's, our own user's, or shown by the kernel to be a target
    };

    explicit RingTargets(const Context& context);

    /// `peer` is the kernel's word; its pid is 0 outside our pid namespace. A program that /proc cannot place gets
    /// the benefit of the doubt only if its user is root, ours or a target's.
    Verdict judge(const ucred& peer, const gharial_link_hello& hello);

private:
    void note_users_of_targets();
    /// Nothing if it has gone.
    std::optional<bool> is_in_cgroup(std::int32_t pid) const;
    /// Nothing if it, or an ancestor, has gone.
    std::optional<bool> is_descendant(std::int32_t pid) const;

    const Host& host_;
    std::set<std::int32_t> pids_;
    bool takes_all_ = false;
    std::set<uid_t> users_; ///< of targets
    bool has_warned_ = false;
    std::optional<std::string> cgroup_; ///< from its hierarchy's top, between slashes
};

} // namespace gharial::annotate
