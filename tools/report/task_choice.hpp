#pragma once

#include "tools/report/filters.hpp"
#include "tools/report/survey.hpp"

namespace gharial::tools {

/// The threads that --process and --thread choose. An id that is used again is judged anew.
class TaskChoice {
public:
    /// Throws an Error, with near choices, if one of them matches nothing.
    TaskChoice(const Filters& filters, Survey& found);

    /// Without a pid, it is the thread's last. Without a tid, it is any thread of the process.
    bool has(Task task, Time time);

private:
    struct Candidate {
        std::int32_t id;
        std::string name;
    };

    Candidate thread_of(std::size_t life) const;
    static bool is_among(const Candidate& candidate, const std::vector<std::string>& patterns);
    static void check(std::string_view kind, const std::vector<std::string>& patterns,
                      const std::vector<Candidate>& candidates);

    std::vector<std::string> process_patterns_;
    std::vector<std::string> thread_patterns_;
    std::unique_ptr<Processes> processes_;
    std::map<std::int32_t, std::int32_t> pids_; ///< by tid
    std::set<std::int32_t> pids_with_threads_;  ///< that --thread chooses
    std::vector<std::optional<bool>> verdicts_; ///< by index into Processes::threads()
};

} // namespace gharial::tools
