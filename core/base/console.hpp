#pragma once

#include <cstdint>
#include <string_view>

namespace gharial::core {

/// Standard error: lines for the user, above a status line that only a terminal gets. For the main thread alone.
class Console {
public:
    Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console() { clear_status(); }

    void set_verbose(bool verbose) { verbose_ = verbose; }

    void say(std::string_view line);
    void warn(std::string_view line);
    void debug(std::string_view line);

    bool has_status_line() const { return is_terminal_; }
    void show_status(std::string_view line);
    void clear_status();

private:
    bool is_terminal_;
    bool verbose_ = false;
    bool status_shown_ = false;
};

/// Writes a command's result to standard output. Throws Error if it does not all arrive.
void print_result(std::string_view text);

} // namespace gharial::core
