#pragma once

#include "tools/live/terminal.hpp"
#include "tools/live/top_tables.hpp"

#include <array>

namespace gharial::tools {

/// What the screen shows, and what keys do to that.
class TopView {
public:
    explicit TopView(TableChoices choices) : choices_(std::move(choices)) {}

    /// While it is paused, the snapshot waits.
    void show(std::shared_ptr<const Snapshot> snapshot);
    /// False if the key quits.
    bool press(const Key& key);

    struct Messages {
        std::vector<std::string> all; ///< printable
        std::string last;             ///< for the status line
    };
    std::vector<ScreenLine> lay_out(const Messages& messages, std::size_t width, std::size_t height);

private:
    struct Pane {
        std::size_t first = 0;
        std::size_t room = 1; ///< for rows, when it was last drawn
    };
    enum PaneNumber : std::uint8_t { counters, functions, log };

    void edit_filter(const Key& key);
    bool obey(const std::string& letter);
    void scroll_by(Key::Kind key);
    void add_pane(PaneNumber number, const TopTable& table, std::size_t lines, std::size_t width,
                  std::vector<ScreenLine>& screen);
    void add_tables(std::size_t lines, std::size_t width, std::vector<ScreenLine>& screen);
    void add_log(const Messages& messages, std::size_t lines, std::size_t width, std::vector<ScreenLine>& screen);
    PaneNumber active() const { return shows_log_ ? log : focus_; }
    ScreenLine footer() const;

    TableChoices choices_;
    std::shared_ptr<const Snapshot> shown_;
    std::shared_ptr<const Snapshot> newest_;
    std::array<Pane, 3> panes_;
    PaneNumber focus_ = functions;
    bool has_chosen_focus_ = false;
    bool is_paused_ = false;
    bool is_typing_ = false;
    bool shows_log_ = false;
};

} // namespace gharial::tools
