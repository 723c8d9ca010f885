#include "tools/flame/stack_profile.hpp"

#include "tools/export/request.hpp"
#include "tools/report/observer.hpp"

#include <unordered_map>

namespace gharial::tools {
namespace {

class StackCollector final : public Observer {
public:
    explicit StackCollector(StackProfile& profile) : profile_(profile) {}

    Interests interests() const override { return {.samples = !profile_.off_cpu, .waits = profile_.off_cpu}; }

    void on_begin(const Capture& /*capture*/, const std::shared_ptr<const Catalog>& catalog) override {
        profile_.catalog = catalog;
    }

    void on_sample(const ProfileSample& sample) override {
        add(sample.thread, sample.stack, 1);
        periods_ += static_cast<double>(sample.period);
        all_have_periods_ = all_have_periods_ && sample.period != 0;
        all_are_timed_ = all_are_timed_ && sample.event->is_clock();
    }

    void on_wait(const OffCpuWait& wait) override {
        if (wait.duration > 0) {
            add(wait.thread, wait.stack, static_cast<std::uint64_t>(wait.duration));
        }
    }

    void on_end(const Report& report) override {
        if (periods_ > 0 && all_have_periods_) {
            profile_.period = periods_ / static_cast<double>(report.samples);
            profile_.is_timed = all_are_timed_;
        }
    }

private:
    void add(ThreadId thread, StackId stack, std::uint64_t weight) {
        const auto [place, is_new] = places_.try_emplace(std::uint64_t{thread} << 32 | stack, profile_.entries.size());
        if (is_new) {
            profile_.entries.push_back({thread, stack});
        }
        profile_.entries[place->second].weight += weight;
    }

    StackProfile& profile_;
    std::unordered_map<std::uint64_t, std::size_t> places_;
    double periods_ = 0;
    bool all_have_periods_ = true;
    bool all_are_timed_ = true;
};

} // namespace

StackProfile collect_stacks(const std::string& directory, const AnalysisOptions& options, bool off_cpu) {
    StackProfile profile{.off_cpu = off_cpu};
    StackCollector collector(profile);
    profile.report = analyse(directory, options, &collector);
    if (off_cpu) {
        require_off_cpu(profile.report, directory);
    }
    return profile;
}

} // namespace gharial::tools
