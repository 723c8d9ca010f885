#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace gharial::core {

class BackgroundWriter;

/// Standard error: lines for the user, above a status line that only a terminal gets. For the main thread alone.
class Console {
public:
    Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console();

    void set_verbose(bool verbose) { verbose_ = verbose; }

    bool is_verbose() const { return verbose_; }
    /// What opens each line, in place of "gharial: ". Such a console has no status line.
    void set_label(std::string label);
    /// Gives every line, without its label, to `listener` too. A line that it answers true to is not shown.
    using Listener = std::function<bool(std::string_view line)>;
    void set_listener(Listener listener) { listener_ = std::move(listener); }
    /// From now on no call waits for standard error; the destructor does.
    void never_block() { may_block_ = false; }

    void say(std::string_view line);
    void warn(std::string_view line);
    void debug(std::string_view line);

    bool has_status_line() const { return is_terminal_; }
    void show_status(std::string_view line);
    void clear_status();

private:
    void write(std::string_view text);

    std::string label_ = "gharial: ";
    Listener listener_;
    bool is_terminal_;
    bool verbose_ = false;
    bool status_shown_ = false;
    bool may_block_ = true;
    std::unique_ptr<BackgroundWriter> background_;
};

/// Writes a command's result to standard output. Throws Error if it does not all arrive.
void print_result(std::string_view text);

} // namespace gharial::core
