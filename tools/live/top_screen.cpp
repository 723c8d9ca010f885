#include "tools/live/top_screen.hpp"

#include "core/base/clock.hpp"
#include "core/base/text.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {

TopScreen::TopScreen(TableChoices choices, MessageLog& log, ChildOutput& children)
    : log_(log), children_(children), terminal_(std::in_place), view_(std::move(choices)) {
    children_.hold();
    log_.hold();
    draw();
}

TopScreen::~TopScreen() {
    terminal_.reset();
    children_.release();
    log_.release();
}

void TopScreen::draw(const std::string& activity) {
    constexpr std::uint64_t time_on_show = 10 * core::second;
    TopView::Messages messages;
    for (const MessageLog::Message& message : log_.messages()) {
        messages.all.push_back(message.text);
        const bool is_news = message.is_held || message.text.find("warning: ") != std::string::npos;
        messages.last = is_news && core::now() < message.time + time_on_show ? message.text : messages.last;
    }
    messages.last = activity.empty() ? messages.last : core::printable(activity);
    const std::string output = children_.held();
    for (std::string_view rest = output; !rest.empty();) {
        messages.all.push_back("> " + core::printable(take_line(rest)));
    }
    terminal_->draw(view_.lay_out(messages, terminal_->width(), terminal_->height()));
}

void TopScreen::show(std::shared_ptr<const Snapshot> snapshot) {
    view_.show(std::move(snapshot));
    draw();
}

void TopScreen::show_activity(const std::string& text) {
    draw(text);
}

bool TopScreen::take_keys() {
    // A paste must not keep the agent's data waiting.
    constexpr int most_keys = 64;
    for (int count = 0; count < most_keys; ++count) {
        const auto key = terminal_->next_key();
        if (!key) {
            break;
        }
        if (!view_.press(*key)) {
            return false;
        }
        draw();
    }
    return !terminal_->has_hung_up();
}

} // namespace gharial::tools
