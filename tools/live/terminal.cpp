#include "tools/live/terminal.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/input/words.hpp"

#include <langinfo.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <clocale>
#include <cstdlib>
#include <cwchar>

#define NCURSES_NOMACROS // they have names such as `move` and `erase`
#include <curses.h>

// <term.h> would make macros of hundreds of common words.
extern "C" {
struct term;
int setupterm(const char* name, int fd, int* error);
term* set_curterm(term* next);
int del_curterm(term* description);
}

namespace gharial::tools {
namespace {

void restore_and_end(int number) {
    ::endwin(); // as ncurses's own handlers do
    ::raise(number);
}

/// Those that end a process, and that neither ncurses nor RemoteContext takes.
std::vector<int> fatal_signals() {
    std::vector<int> numbers{SIGILL,    SIGTRAP, SIGABRT,   SIGBUS,  SIGFPE, SIGSEGV, SIGALRM,
                             SIGSTKFLT, SIGXCPU, SIGVTALRM, SIGPROF, SIGIO,  SIGPWR,  SIGSYS};
    for (int number = SIGRTMIN; number <= SIGRTMAX; ++number) {
        numbers.push_back(number);
    }
    return numbers;
}

Key::Kind kind_of_function_key(wint_t code) {
    switch (code) {
    case KEY_UP: return Key::Kind::up;
    case KEY_DOWN: return Key::Kind::down;
    case KEY_PPAGE: return Key::Kind::page_up;
    case KEY_NPAGE: return Key::Kind::page_down;
    case KEY_HOME: return Key::Kind::home;
    case KEY_END: return Key::Kind::end;
    case KEY_ENTER: return Key::Kind::enter;
    case KEY_BACKSPACE: return Key::Kind::erase;
    default: return Key::Kind::other;
    }
}

Key key_of_character(wint_t code) {
    switch (code) {
    case L'\n':
    case L'\r': return {Key::Kind::enter};
    case L'\b':
    case L'\x7f': return {Key::Kind::erase};
    case L'\x1b': return {Key::Kind::escape};
    case L'\t': return {Key::Kind::tab};
    case L'\f': ::clearok(curscr, true); return {};
    default: break;
    }
    char bytes[MB_LEN_MAX];
    std::mbstate_t state{};
    const std::size_t size = std::wcrtomb(bytes, static_cast<wchar_t>(code), &state);
    return code < L' ' || size > sizeof bytes ? Key{} : Key{Key::Kind::text, {bytes, size}};
}

wchar_t ascii_for(std::string_view character) {
    constexpr std::pair<std::string_view, wchar_t> likenesses[] = {{"▁", '_'}, {"▂", ','}, {"▃", ':'}, {"▄", '-'},
                                                                   {"▅", '='}, {"▆", '+'}, {"▇", '*'}, {"█", '#'},
                                                                   {"·", '.'}, {"µ", 'u'}, {"°", ' '}};
    const auto* like = std::find_if(std::begin(likenesses), std::end(likenesses),
                                    [&](const auto& pair) { return pair.first == character; });
    return character.size() == 1          ? static_cast<unsigned char>(character.front())
           : like != std::end(likenesses) ? like->second
                                          : L'?';
}

/// ncurses forgets a SIGWINCH that comes while it deals with the one before.
void catch_up_with_window() {
    winsize window{};
    if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_row != 0 && window.ws_col != 0 &&
        ::is_term_resized(window.ws_row, window.ws_col)) {
        ::resizeterm(window.ws_row, window.ws_col);
    }
}

attr_t attributes_of(ScreenLine::Style style) {
    switch (style) {
    case ScreenLine::Style::strong: return A_BOLD;
    case ScreenLine::Style::heading: return A_UNDERLINE;
    case ScreenLine::Style::active_heading: return A_REVERSE;
    default: return A_NORMAL;
    }
}

} // namespace

std::string Terminal::obstacle() {
    if (::isatty(STDOUT_FILENO) == 0 || ::isatty(STDIN_FILENO) == 0) {
        return core::formatted("standard {} is not a terminal", ::isatty(STDOUT_FILENO) == 0 ? "output" : "input");
    }
    int error = 0;
    const bool moves_cursor = ::setupterm(nullptr, STDOUT_FILENO, &error) == OK && ::tigetstr("cup") != nullptr;
    ::del_curterm(::set_curterm(nullptr));
    if (moves_cursor) {
        return {};
    }
    const char* name = std::getenv("TERM");
    return core::formatted("TERM is {}, which is no known screen", name != nullptr ? core::in_quotes(name) : "unset");
}

Terminal::Terminal() {
    std::setlocale(LC_CTYPE, "");
    is_utf8_ = std::string_view(::nl_langinfo(CODESET)) == "UTF-8";
    ::use_tioctl(true); // the window's size beats LINES and COLUMNS
    screen_ = ::newterm(nullptr, stdout, stdin);
    if (screen_ == nullptr) {
        throw core::Error("cannot use this terminal; try --batch");
    }
    struct sigaction restoring {};
    restoring.sa_handler = restore_and_end;
    restoring.sa_flags = SA_RESETHAND;
    for (const int number : fatal_signals()) {
        if (struct sigaction was{}; ::sigaction(number, nullptr, &was) == 0 && was.sa_handler == SIG_DFL) {
            ::sigaction(number, &restoring, nullptr);
            caught_.push_back(number);
        }
    }
    constexpr int escape_milliseconds = 50;
    ::cbreak();
    ::noecho();
    ::keypad(stdscr, true);
    ::nodelay(stdscr, true);
    ::set_escdelay(escape_milliseconds);
    ::curs_set(0);
}

Terminal::~Terminal() {
    ::endwin();
    // ncurses's own two handlers would use the screen that is about to go.
    caught_.insert(caught_.end(), {SIGTSTP, SIGWINCH});
    for (const int number : caught_) {
        std::signal(number, SIG_DFL);
    }
    ::delscreen(screen_);
}

std::size_t Terminal::width() const {
    return std::max(::getmaxx(stdscr), 1);
}

std::size_t Terminal::height() const {
    return std::max(::getmaxy(stdscr), 1);
}

bool Terminal::has_hung_up() const {
    pollfd input{STDIN_FILENO, 0, 0};
    return ::poll(&input, 1, 0) > 0;
}

std::optional<Key> Terminal::next_key() {
    catch_up_with_window();
    wint_t code = 0;
    const int kind = ::wget_wch(stdscr, &code);
    if (kind == ERR) {
        return std::nullopt;
    }
    return kind == KEY_CODE_YES ? Key{kind_of_function_key(code)} : key_of_character(code);
}

/// Exactly one line's worth.
std::wstring Terminal::glyphs(const std::string& text) const {
    std::wstring line;
    std::size_t columns = 0;
    for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
        for (size = 1; at + size < text.size() && (text[at + size] & 0xc0) == 0x80; ++size) {
        }
        wchar_t glyph = 0;
        std::mbstate_t state{};
        if (!is_utf8_ || std::mbrtowc(&glyph, &text[at], size, &state) != size || ::wcwidth(glyph) < 0) {
            glyph = ascii_for(std::string_view(text).substr(at, size));
        }
        const auto more = static_cast<std::size_t>(std::max(::wcwidth(glyph), 0));
        if (columns + more > width()) {
            break;
        }
        columns += more;
        line += glyph;
    }
    return line.append(width() - columns, L' ');
}

void Terminal::draw(const std::vector<ScreenLine>& lines) {
    ::werase(stdscr);
    for (std::size_t row = 0; row < std::min(lines.size(), height()); ++row) {
        ::wattr_set(stdscr, attributes_of(lines[row].style), 0, nullptr);
        ::mvwaddwstr(stdscr, static_cast<int>(row), 0, glyphs(lines[row].text).c_str());
    }
    ::wrefresh(stdscr);
}

} // namespace gharial::tools
