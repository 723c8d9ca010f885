#pragma once

#include "tools/capture/sink.hpp"

#include <unordered_map>

namespace gharial::tools {

/// The names of the processes and threads that live now.
class TaskNames final : public Sink {
public:
    /// Empty if it has none.
    std::string_view name_of(std::int32_t task) const;

    /// It has just had a value. A provider never says that a task has ended, so only this keeps its name.
    void note_use(std::int32_t task);
    /// Forgets those that ended, or were last used, before `time`. Returns them.
    std::vector<std::int32_t> forget_before(std::uint64_t time);

    void on_task_name(Task task, std::string_view name) override;
    void on_name(const NameRecord& name) override;
    void on_fork(const ForkRecord& fork) override;
    void on_exit(Task task, Time time, std::int32_t cpu) override;

private:
    struct Entry {
        std::string name;
        std::uint64_t used = 0;
        Time born = before_start;
        Time ended = before_start;
        bool is_followed = false; ///< perf will say when it ends
    };

    Entry* entry_of(std::int32_t task);

    std::unordered_map<std::int32_t, Entry> entries_;
};

} // namespace gharial::tools
