#include "plugins/cpu_pmu/attach.hpp"

#include <set>
#include <unordered_map>
#include <unordered_set>

namespace gharial::cpu {
namespace {

constexpr int most_rounds = 64;
/// Later rounds put up with doubtful threads, so that the last ones can reach all that a reopening stripped.
constexpr int most_reopening_rounds = 48;

enum class Share { nothing, some, all };

struct Inheritance {
    Share share = Share::nothing;
    int ancestor = 0;
};

class Attachment {
public:
    explicit Attachment(Attachable& program) : program_(program) {}

    std::size_t run() {
        for (int round = 0;; ++round) {
            Work work = survey();
            if (round >= most_reopening_rounds) {
                work.to_reopen.clear();
            }
            if (round == most_rounds || (work.bare.empty() && work.doubled.empty() && work.to_reopen.empty())) {
                return work.doubtful + work.bare.size();
            }
            for (const int thread : work.doubled) {
                detach(thread);
            }
            for (const int thread : work.to_reopen) {
                detach(thread);
                attach(thread);
            }
            for (const int thread : work.bare) {
                attach(thread);
            }
        }
    }

private:
    struct Work {
        std::vector<int> bare;
        std::vector<int> doubled; ///< listed in /proc before their fork was reported
        std::set<int> to_reopen;
        std::size_t doubtful = 0;
    };

    Work survey() {
        const std::vector<int> threads = program_.live_threads();
        for (const Fork& fork : program_.new_forks()) {
            births_.insert_or_assign(fork.child, fork);
        }
        Work work;
        for (const int thread : threads) {
            const Inheritance inherited = inheritance_of(thread);
            const bool has_own = attached_.contains(thread);
            if (inherited.share == Share::some) {
                work.to_reopen.insert(inherited.ancestor);
                ++work.doubtful;
            } else if (inherited.share == Share::all && has_own) {
                work.doubled.push_back(thread);
            } else if (inherited.share == Share::nothing && !has_own && !unreachable_.contains(thread)) {
                work.bare.push_back(thread);
            }
        }
        return work;
    }

    Inheritance inheritance_of(int thread) const {
        // Bounded, because reused thread ids could make a loop.
        for (std::size_t step = 0; step < births_.size(); ++step) {
            const auto birth = births_.find(thread);
            if (birth == births_.end()) {
                break;
            }
            const Fork& fork = birth->second;
            const auto parent = attached_.find(fork.parent);
            if (parent != attached_.end() && fork.time >= parent->second.begin) {
                return {fork.time > parent->second.end + fork_duration ? Share::all : Share::some, fork.parent};
            }
            thread = fork.parent;
        }
        return {};
    }

    void attach(int thread) {
        if (const auto opening = program_.attach(thread)) {
            attached_.emplace(thread, *opening);
        } else {
            unreachable_.insert(thread);
        }
    }

    void detach(int thread) {
        program_.detach(thread);
        attached_.erase(thread);
    }

    Attachable& program_;
    std::unordered_map<int, Opening> attached_;
    std::unordered_map<int, Fork> births_;
    std::unordered_set<int> unreachable_;
};

} // namespace

std::size_t attach_all(Attachable& program) {
    return Attachment(program).run();
}

} // namespace gharial::cpu
