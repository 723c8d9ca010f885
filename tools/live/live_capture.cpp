#include "tools/live/live_capture.hpp"

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "tools/capture/cursor.hpp"

namespace gharial::tools {

void LiveDocuments::take(std::string_view name, std::string_view text) {
    if (name == "captured.xml") {
        captured = text;
    } else if (name == "events.xml") {
        events = text;
    }
}

LiveCapture::LiveCapture(Manifest manifest, std::size_t most_tasks, core::Console& console)
    : console_(console), capture_(std::move(manifest)), counters_(capture_, health_, names_, most_tasks) {
    share_with(nullptr);
}

void LiveCapture::share_with(Sink* sink) {
    frames_.emplace(capture_.index(),
                    Sinks{&capture_.declarations(), &health_, &names_, &counters_, &sampled_, &trace_, sink});
}

void LiveCapture::take(std::string_view frame) {
    try {
        frames_->decode(frame);
    } catch (const Malformed& fault) {
        throw core::Error(std::string("the agent's data is damaged: ") + fault.what());
    }
}

void LiveCapture::catch_up(bool is_last) {
    const std::uint64_t time = core::now();
    if (time >= next_sweep_ || is_last) {
        next_sweep_ = time + 250 * core::millisecond;
        trace_.catch_up();
        counters_.forget_silent_tasks();
        for (const std::int32_t task : names_.forget_before(time - std::min(time, 2 * counters_.longest_silence()))) {
            sampled_.forget_thread(task);
        }
        warn(trace_.take_warnings());
        warn(counters_.take_warnings());
    }
    counters_.evaluate_formulas();
}

void LiveCapture::warn(const std::vector<std::string>& texts) {
    constexpr std::size_t most_warnings = 200;
    for (const std::string& text : texts) {
        if (said_.size() < most_warnings && said_.insert(text).second) {
            console_.warn(text);
        }
    }
}

} // namespace gharial::tools
