#pragma once

#include <gharial/host.hpp>

#include <map>
#include <set>

namespace gharial::annotate {

/// Numbers above any that Linux gives, for tasks whose own cannot be known here.
class SpareIds {
public:
    std::int32_t take() { return last_ = last_ == INT32_MAX ? highest_real + 1 : last_ + 1; }

private:
    static constexpr std::int32_t highest_real = 1 << 22;
    std::int32_t last_ = highest_real;
};

/// Turns a program's numbers for itself into ours, which differ if it is in a container. It cannot claim another's.
class ProgramIds {
public:
    /// `pid` is the kernel's word, and 0 outside our pid namespace.
    ProgramIds(const Host& host, SpareIds& spares, std::int32_t pid, std::int32_t own_pid);

    std::int32_t pid() const { return pid_; }
    std::int32_t tid(std::int32_t own_tid);

    /// /proc is searched at most once after each call.
    void expect_new_threads() { may_search_ = true; }

private:
    void search_threads();

    const Host& host_;
    SpareIds& spares_;
    std::int32_t pid_;
    std::int32_t own_pid_;
    bool may_search_ = false;
    std::map<std::int32_t, std::int32_t> ours_; ///< by its own
    std::set<std::int32_t> searched_;           ///< ours
};

} // namespace gharial::annotate
