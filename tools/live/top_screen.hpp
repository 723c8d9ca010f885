#pragma once

#include "tools/live/child_output.hpp"
#include "tools/live/message_log.hpp"
#include "tools/live/top_view.hpp"

namespace gharial::tools {

/// The view on a terminal. Messages and the children's output are kept for it, and printed when it ends.
class TopScreen {
public:
    /// Throws Error.
    TopScreen(TableChoices choices, MessageLog& log, ChildOutput& children);
    TopScreen(const TopScreen&) = delete;
    TopScreen& operator=(const TopScreen&) = delete;
    ~TopScreen();

    void show(std::shared_ptr<const Snapshot> snapshot);
    /// Says what is holding things up, until the next drawing.
    void show_activity(const std::string& text);
    /// False once the user has quit, or the terminal has gone.
    bool take_keys();

private:
    void draw(const std::string& activity = {});

    MessageLog& log_;
    ChildOutput& children_;
    std::optional<Terminal> terminal_;
    TopView view_;
};

} // namespace gharial::tools
