#pragma once

#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

struct screen; // ncurses's

namespace gharial::tools {

struct ScreenLine {
    enum class Style : std::uint8_t { plain, strong, heading, active_heading };

    std::string text; ///< printable
    Style style = Style::plain;
};

struct Key {
    enum class Kind : std::uint8_t { text, up, down, page_up, page_down, home, end, enter, erase, escape, tab, other };

    Kind kind = Kind::other;
    std::string text;
};

/// The whole screen, for as long as this lives. Any signal that can be caught gives it back as it was.
class Terminal {
public:
    /// Why standard input and output cannot be one; empty if they can.
    static std::string obstacle();

    /// Throws Error.
    Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;
    ~Terminal();

    std::size_t width() const;
    std::size_t height() const;
    bool has_hung_up() const;

    /// Never waits. A resize is a key too.
    std::optional<Key> next_key();
    void draw(const std::vector<ScreenLine>& lines);

private:
    std::wstring glyphs(const std::string& text) const;

    ::screen* screen_ = nullptr;
    bool is_utf8_ = false;
    std::vector<int> caught_;
};

} // namespace gharial::tools
