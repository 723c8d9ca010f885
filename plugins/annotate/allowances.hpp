#pragma once

#include <gharial/host.hpp>

#include <map>
#include <memory>
#include <set>

namespace gharial::annotate {

/// Keeps each program on a socket to its share of the capture and of memory, and counts what that costs it.
class Allowances {
public:
    struct Program {
        double credit = 0; ///< bytes that it may still store
        std::uint64_t credited_at = 0;
        std::size_t held = 0; ///< for long messages that are arriving
    };

    /// Arm's library sends nothing longer but images. Any connection may hold one.
    static constexpr std::size_t longest_plain_message = std::size_t{32} << 10;

    explicit Allowances(const Host& host);

    /// One for all of a program's connections, which outlasts them until its credit is whole again.
    std::shared_ptr<Program> of(std::int64_t key);

    /// Adds what it has earned since the last call.
    void credit(Program& program, std::uint64_t time) const;

    std::size_t longest_message() const { return memory_ / 2; }
    /// False if there is no such room.
    bool hold(Program& program, std::size_t bytes);
    void release(Program& program, std::size_t bytes);

    /// Counts one loss. The first few programs and causes are named in warnings. A pid of 0 is unknown.
    void lose(std::int32_t pid, const char* cause);

private:
    double most_credit() const { return 2 * rate_; }

    const Host& host_;
    double rate_; ///< bytes a second
    std::size_t memory_;
    std::size_t held_ = 0;
    std::map<std::int64_t, std::shared_ptr<Program>> programs_;
    std::size_t forget_at_ = 0;
    std::set<std::pair<std::int32_t, const char*>> told_;
};

} // namespace gharial::annotate
