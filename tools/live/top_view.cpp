#include "tools/live/top_view.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {

void TopView::show(std::shared_ptr<const Snapshot> snapshot) {
    newest_ = std::move(snapshot);
    shown_ = is_paused_ ? shown_ : newest_;
}

bool TopView::press(const Key& key) {
    if (key.kind == Key::Kind::escape) {
        choices_.filter = shows_log_ ? choices_.filter : "";
        is_typing_ = shows_log_ = false;
    } else if (is_typing_) {
        edit_filter(key);
    } else if (key.kind == Key::Kind::text) {
        return obey(key.text);
    } else if (key.kind == Key::Kind::tab) {
        focus_ = focus_ == counters ? functions : counters;
        has_chosen_focus_ = true;
    } else {
        scroll_by(key.kind);
    }
    return true;
}

void TopView::edit_filter(const Key& key) {
    constexpr std::size_t longest = 256;
    std::string& filter = choices_.filter;
    is_typing_ = key.kind != Key::Kind::enter;
    if (key.kind == Key::Kind::text && filter.size() < longest) {
        filter += key.text;
    } else if (key.kind == Key::Kind::erase && !filter.empty()) {
        while (filter.size() > 1 && (filter.back() & 0xc0) == 0x80) {
            filter.pop_back();
        }
        filter.pop_back();
    }
    panes_[counters].first = panes_[functions].first = 0;
}

bool TopView::obey(const std::string& letter) {
    using Choices = TableChoices;
    switch (letter.front()) {
    case 'q': return false;
    case ' ':
    case 'p':
        is_paused_ = !is_paused_;
        shown_ = newest_;
        break;
    case '/':
        is_typing_ = true;
        shows_log_ = false;
        choices_.filter.clear();
        break;
    case 's':
        if (focus_ == counters) {
            choices_.counter_order =
                static_cast<Choices::CounterOrder>((static_cast<int>(choices_.counter_order) + 1) % 2);
        } else {
            choices_.function_order =
                static_cast<Choices::FunctionOrder>((static_cast<int>(choices_.function_order) + 1) % 3);
        }
        panes_[focus_].first = 0;
        break;
    case 'i': choices_.shows_parts = !choices_.shows_parts; break;
    case 'm':
        shows_log_ = !shows_log_;
        panes_[log].first = SIZE_MAX / 2;
        break;
    case 'j': scroll_by(Key::Kind::down); break;
    case 'k': scroll_by(Key::Kind::up); break;
    default: break;
    }
    return true;
}

void TopView::scroll_by(Key::Kind key) {
    Pane& pane = panes_[active()];
    switch (key) {
    case Key::Kind::up: pane.first -= std::min<std::size_t>(pane.first, 1); break;
    case Key::Kind::down: ++pane.first; break;
    case Key::Kind::page_up: pane.first -= std::min(pane.first, pane.room); break;
    case Key::Kind::page_down: pane.first += pane.room; break;
    case Key::Kind::home: pane.first = 0; break;
    case Key::Kind::end: pane.first = SIZE_MAX / 2; break;
    default: break;
    }
}

void TopView::add_pane(PaneNumber number, const TopTable& table, std::size_t lines, std::size_t width,
                       std::vector<ScreenLine>& screen) {
    if (lines == 0) {
        return;
    }
    const std::size_t heading = screen.size();
    const std::size_t count = table.rows.size();
    const bool overflows = count > lines - 1 && lines > 2;
    Pane& pane = panes_[number];
    pane.room = lines - (overflows ? 2 : 1);
    pane.first = std::min(pane.first, count - std::min(count, pane.room));
    for (std::string& line : table.lines(pane.first, pane.room, width)) {
        screen.push_back({std::move(line)});
    }
    screen[heading].style = number == active() ? ScreenLine::Style::active_heading : ScreenLine::Style::heading;
    if (overflows) {
        screen.push_back({core::formatted("  (rows {}-{} of {})", pane.first + 1, pane.first + pane.room, count)});
    }
    screen.resize(heading + lines);
}

void TopView::add_tables(std::size_t lines, std::size_t width, std::vector<ScreenLine>& screen) {
    const TopTable upper = counter_table(*shown_, choices_, width);
    const TopTable lower = function_table(*shown_, choices_);
    const bool has_samples = !shown_->sampled_event.empty();
    if (!has_samples || !has_chosen_focus_ || shown_->counters.empty()) {
        focus_ = has_samples ? functions : counters;
    }
    // The counters have at most half, unless the keys are theirs or the functions need less.
    const std::size_t kept_for_lower =
        has_samples ? std::min(lower.rows.size() + 1, lines / (focus_ == counters ? 4 : 2)) : 0;
    const std::size_t upper_lines =
        shown_->counters.empty() ? 0 : std::min(upper.rows.size() + 2, lines - kept_for_lower);
    add_pane(counters, upper, upper_lines, width, screen);
    add_pane(functions, lower, has_samples ? lines - upper_lines : 0, width, screen);
}

void TopView::add_log(const Messages& messages, std::size_t lines, std::size_t width, std::vector<ScreenLine>& screen) {
    constexpr std::size_t margin = 2;
    TopTable table{{{"Providers, messages and output", TextTable::Kind::list}}};
    std::vector<std::string> texts;
    for (const auto& [number, provider] : shown_->providers) {
        if (!provider.name.empty()) {
            texts.push_back(core::formatted("{}: {}{}{}", provider.name, apc::name_of(provider.state),
                                            provider.reason.empty() ? "" : ": ", provider.reason));
        }
    }
    texts.insert(texts.end(), messages.all.begin(), messages.all.end());
    for (const std::string& text : texts) {
        const std::string folded = wrapped(text, width);
        for (std::string_view rest = folded; !rest.empty();) {
            const std::string_view line = take_line(rest);
            table.rows.push_back({std::string(line.substr(std::min(line.size(), margin)))});
        }
    }
    add_pane(log, table, lines, width, screen);
}

ScreenLine TopView::footer() const {
    const std::string filter = core::printable(choices_.filter);
    if (is_typing_) {
        return {core::formatted("filter: {}_  (Enter keeps it, Esc clears it)", filter), ScreenLine::Style::strong};
    }
    return {core::formatted("{}{}q quit  p pause  s sort  / filter  i instances  Tab table  m messages",
                            is_paused_ ? "[paused] " : "",
                            filter.empty() ? "" : core::formatted("[filter: {}] ", filter)),
            ScreenLine::Style::strong};
}

std::vector<ScreenLine> TopView::lay_out(const Messages& messages, std::size_t width, std::size_t height) {
    std::vector<ScreenLine> screen{{shown_ ? summary_line(*shown_) : "starting", ScreenLine::Style::strong}};
    std::vector<std::string> notices = shown_ ? trouble_lines(*shown_) : std::vector<std::string>();
    if (!messages.last.empty()) {
        notices.push_back(messages.last);
    }
    for (std::size_t index = 0; index < std::min(notices.size(), height / 4); ++index) {
        screen.push_back({notices[index]});
    }
    if (shown_ && height > screen.size() + 1) {
        const std::size_t lines = height - screen.size() - 1;
        shows_log_ ? add_log(messages, lines, width, screen) : add_tables(lines, width, screen);
    }
    screen.resize(std::max<std::size_t>(height, 2) - 1);
    screen.push_back(footer());
    return screen;
}

} // namespace gharial::tools
