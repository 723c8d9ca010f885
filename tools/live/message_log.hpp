#pragma once

#include "core/base/clock.hpp"
#include "core/base/console.hpp"

#include <deque>
#include <utility>

namespace gharial::tools {

/// Remembers the console's last lines, since a screen hides those that came before it and must not be written over.
class MessageLog {
public:
    struct Message {
        std::string text; ///< printable
        std::uint64_t time;
        bool is_held;
    };

    explicit MessageLog(core::Console& console) : console_(console) {
        console_.set_listener([this](std::string_view line) {
            constexpr std::size_t most_messages = 200;
            messages_.push_back({std::string(line), core::now(), is_holding_});
            if (messages_.size() > most_messages) {
                messages_.pop_front();
            }
            return is_holding_;
        });
    }
    MessageLog(const MessageLog&) = delete;
    MessageLog& operator=(const MessageLog&) = delete;
    ~MessageLog() { console_.set_listener({}); }

    const std::deque<Message>& messages() const { return messages_; }

    /// Nothing is printed from now until release().
    void hold() {
        is_holding_ = true;
        console_.set_label("gharial: "); // which ends its status line
    }

    void release() {
        is_holding_ = false;
        for (const Message& message : std::exchange(messages_, {})) {
            if (message.is_held) {
                console_.say(message.text);
            }
        }
    }

private:
    core::Console& console_;
    std::deque<Message> messages_;
    bool is_holding_ = false;
};

} // namespace gharial::tools
