#include "tools/report/task_choice.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/input/words.hpp"
#include "tools/report/near_choices.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {

TaskChoice::TaskChoice(const Filters& filters, Survey& found)
    : process_patterns_(filters.processes), thread_patterns_(filters.threads), processes_(std::move(found.processes)),
      pids_(std::move(found.pids)) {
    for (auto& [tid, pid] : pids_) {
        // Kernel events and counters give only one id. With nothing more to go by, it is a process too.
        pid = pid >= 0 ? pid : tid;
        processes_->thread_at({pid, tid}, 0);
    }
    std::vector<Candidate> threads;
    std::vector<Candidate> processes;
    std::set<std::int32_t> active_pids;
    for (std::size_t life = 0; life < processes_->threads().size(); ++life) {
        if (const Task task = processes_->threads()[life].task; pids_.contains(task.tid)) {
            threads.push_back(thread_of(life));
            active_pids.insert(task.pid);
            if (is_among(threads.back(), thread_patterns_)) {
                pids_with_threads_.insert(task.pid);
            }
        }
    }
    for (const std::int32_t pid : active_pids) {
        processes_->thread_at({pid, pid}, 0);
    }
    for (std::size_t life = 0; life < processes_->threads().size(); ++life) {
        if (const Task task = processes_->threads()[life].task;
            task.pid == task.tid && active_pids.contains(task.pid)) {
            processes.push_back(thread_of(life));
        }
    }
    check("process", process_patterns_, processes);
    check("thread", thread_patterns_, threads);
}

bool TaskChoice::has(Task task, Time time) {
    const auto has_process = [&] {
        return is_among(thread_of(processes_->thread_at({task.pid, task.pid}, time)), process_patterns_);
    };
    if (task.tid < 0) {
        return task.pid > 0 && pids_with_threads_.contains(task.pid) && has_process();
    }
    if (task.pid < 0 || (task.pid == 0 && task.tid != 0)) {
        const auto known = pids_.find(task.tid);
        task.pid = known != pids_.end() ? known->second : task.tid;
    }
    const std::size_t life = processes_->thread_at(task, time);
    verdicts_.resize(std::max(verdicts_.size(), life + 1));
    std::optional<bool>& verdict = verdicts_[life];
    if (!verdict) {
        verdict = is_among(thread_of(life), thread_patterns_) && has_process();
    }
    return *verdict;
}

TaskChoice::Candidate TaskChoice::thread_of(std::size_t life) const {
    return {processes_->threads()[life].task.tid, processes_->thread_name(life)};
}

bool TaskChoice::is_among(const Candidate& candidate, const std::vector<std::string>& patterns) {
    return patterns.empty() || std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
               const auto id = to_integer(pattern);
               return id ? *id == candidate.id : matches_name(pattern, candidate.name);
           });
}

void TaskChoice::check(std::string_view kind, const std::vector<std::string>& patterns,
                       const std::vector<Candidate>& candidates) {
    for (const std::string& pattern : patterns) {
        const std::vector<std::string> alone{pattern};
        if (std::any_of(candidates.begin(), candidates.end(),
                        [&](const Candidate& candidate) { return is_among(candidate, alone); })) {
            continue;
        }
        const bool is_id = to_integer(pattern).has_value();
        std::map<std::string, std::string> choices;
        for (const Candidate& candidate : candidates) {
            choices.emplace(is_id ? std::to_string(candidate.id) : candidate.name,
                            core::formatted("{} ({})", candidate.name, candidate.id));
        }
        throw core::Error(core::formatted("--{} {} matches no {}; {}", kind, core::in_quotes(pattern), kind,
                                          near_choices(pattern, choices)));
    }
}

} // namespace gharial::tools
