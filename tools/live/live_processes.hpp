#pragma once

#include "tools/process/processes.hpp"

#include <functional>
#include <memory>
#include <set>

namespace gharial::tools {

/// Feeds Processes in time order, and can start it afresh with only those that still live.
class LiveProcesses {
public:
    void add(const MapRecord& map);
    void add(const NameRecord& name);
    void add(const ForkRecord& fork);
    void add_exit(Task task, Time time);
    void add(const BuildIdRecord& file) { processes_->on_build_id(file); }

    /// No record from before `horizon` should still be on its way.
    void settle_until(Time horizon);

    const Processes& processes() const { return *processes_; }
    /// Whether much of processes() may be history.
    bool is_cluttered() const;
    /// Ends every reference to processes().
    void renew();

private:
    struct Living {
        std::set<std::int32_t> threads;
        Time changed = before_start;
        bool has_lost_leader = false;
    };

    Living& living(std::int32_t pid, Time time);
    void restate(std::int32_t pid, Processes& fresh);

    std::multimap<Time, std::function<void(Time)>> waiting_;
    std::unique_ptr<Processes> processes_ = std::make_unique<Processes>();
    std::map<std::int32_t, Living> living_;
    Time settled_ = before_start;
    std::size_t restated_ = 0;
    std::size_t changes_ = 0;
};

} // namespace gharial::tools
