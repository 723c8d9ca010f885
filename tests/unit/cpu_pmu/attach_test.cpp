#include "plugins/cpu_pmu/attach.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <random>
#include <set>

namespace gharial::cpu {
namespace {

/// The kernel's rules of inheritance, for a program whose threads each need two events.
class ModelProgram : public Attachable {
public:
    enum Slot { watch, first_event, second_event };

    /// Runs wherever the real program could get a turn.
    std::function<void()> meanwhile = [] {};
    std::function<void(int)> between_events = [](int) {};
    std::set<int> forbidden;
    std::vector<Fork> unread;
    int attachments = 0;

    int spawn(int parent) {
        const int child = ++last_thread_;
        held_[child] = held_.at(parent);
        if (count(parent, watch) != 0) {
            unread.push_back({parent, child, tick()});
        }
        return child;
    }

    void end(int thread) { held_.erase(thread); }

    std::vector<int> threads() const {
        std::vector<int> live;
        live.reserve(held_.size());
        for (const auto& [thread, events] : held_) {
            live.push_back(thread);
        }
        return live;
    }

    /// Those that lack an event, or have one twice.
    std::vector<int> miscounted() const {
        std::vector<int> wrong = threads();
        std::erase_if(wrong,
                      [this](int each) { return count(each, first_event) == 1 && count(each, second_event) == 1; });
        return wrong;
    }

    std::vector<int> live_threads() override { return threads(); }
    std::vector<Fork> new_forks() override { return std::exchange(unread, {}); }

    std::optional<Opening> attach(int thread) override {
        ++attachments;
        meanwhile();
        if (forbidden.contains(thread) || !open(thread, watch)) {
            return std::nullopt;
        }
        const std::uint64_t begin = tick();
        open(thread, first_event);
        between_events(thread);
        if (!open(thread, second_event)) {
            detach(thread);
            return std::nullopt;
        }
        const Opening opening{begin, tick()};
        meanwhile();
        return opening;
    }

    void detach(int thread) override {
        for (auto& [holder, events] : held_) {
            std::erase_if(events, [thread](const auto& event) { return event.second == thread; });
        }
    }

private:
    std::uint64_t tick() { return now_ += 2 * fork_duration; }
    std::size_t count(int thread, Slot slot) const { return held_.at(thread).count(slot); }

    bool open(int thread, Slot slot) {
        if (held_.contains(thread)) {
            held_[thread].emplace(slot, thread);
        }
        return held_.contains(thread);
    }

    std::map<int, std::multimap<Slot, int>> held_{{1, {}}}; ///< each thread's events, with whom they were opened on
    int last_thread_ = 1;
    std::uint64_t now_ = 0;
};

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Attach, OpensEachThreadOfAStillProgramOnce) {
    ModelProgram program;
    program.spawn(program.spawn(1));
    EXPECT_EQ(attach_all(program), 0);
    EXPECT_THAT(program.miscounted(), IsEmpty());
    EXPECT_EQ(program.attachments, 3);
}

TEST(Attach, TellsThreadsThatInheritedFromThoseThatDidNot) {
    ModelProgram program;
    program.meanwhile = [&] { program.spawn(1); };
    EXPECT_EQ(attach_all(program), 0);
    EXPECT_THAT(program.miscounted(), IsEmpty());
    EXPECT_EQ(program.attachments, 2);
}

TEST(Attach, RepairsTheDescendantsOfAThreadThatInheritedHalf) {
    ModelProgram program;
    program.between_events = [&](int thread) {
        if (program.attachments == 1) {
            const int child = program.spawn(thread);
            program.spawn(child);
            program.end(child);
        }
    };
    EXPECT_EQ(attach_all(program), 0);
    EXPECT_THAT(program.miscounted(), IsEmpty());
}

TEST(Attach, UndoesADoubleWhenTheForkIsReportedLate) {
    ModelProgram program;
    std::vector<Fork> held_back;
    int turn = 0;
    program.meanwhile = [&] {
        if (++turn == 2) {
            program.spawn(1);
            held_back = program.new_forks();
        } else if (turn == 3) {
            program.unread = held_back;
        }
    };
    EXPECT_EQ(attach_all(program), 0);
    EXPECT_EQ(program.attachments, 2);
    EXPECT_THAT(program.miscounted(), IsEmpty());
}

TEST(Attach, TriesAForbiddenThreadOnce) {
    ModelProgram program;
    program.forbidden = {program.spawn(1)};
    EXPECT_EQ(attach_all(program), 0);
    EXPECT_THAT(program.miscounted(), ElementsAre(2));
    EXPECT_EQ(program.attachments, 2);
}

TEST(Attach, CountsWhatAProgramThatNeverHoldsStillLeavesInDoubt) {
    ModelProgram program;
    program.between_events = [&](int thread) {
        if (thread == 1) {
            program.spawn(1);
        }
    };
    EXPECT_EQ(attach_all(program), 1);
    EXPECT_EQ(program.miscounted().size(), 1);
}

TEST(Attach, IsExactUnderRandomStartsAndExits) {
    for (unsigned seed = 0; seed < 500; ++seed) {
        std::mt19937 random(seed);
        ModelProgram program;
        program.spawn(1);
        int changes_left = 40;
        program.meanwhile = [&] {
            for (unsigned count = random() % 3; count > 0 && changes_left > 0; --count, --changes_left) {
                const std::vector<int> live = program.threads();
                const int thread = live[random() % live.size()];
                if (random() % 3 == 0 && live.size() > 1) {
                    program.end(thread);
                } else {
                    program.spawn(thread);
                }
            }
        };
        program.between_events = [&](int) { program.meanwhile(); };
        ASSERT_EQ(attach_all(program), 0) << seed;
        ASSERT_THAT(program.miscounted(), IsEmpty()) << seed;
    }
}

} // namespace
} // namespace gharial::cpu
