#pragma once

#include "tools/remote/shell_words.hpp"
#include "tools/remote/subprocess.hpp"

#include <memory>

namespace gharial::tools {

/// Runs scripts in another machine's POSIX shell. Each function throws Error.
class Shell {
public:
    /// `carrier` is a command that takes one more word, and gives it to the login shell there. `wrapper` runs `sh`.
    Shell(std::string name, std::vector<std::string> carrier, RemoteContext& context,
          std::vector<std::string> wrapper = {}, bool may_prompt = false);

    const std::string& name() const { return name_; }
    RemoteContext& context() const { return context_; }

    /// What the login shell printed first is passed over.
    std::unique_ptr<Subprocess> start(const std::string& script) const;

    struct Result {
        bool succeeded;
        std::string output; ///< with its errors, and without space around it
    };
    Result attempt(const std::string& script, std::string_view input = {}) const;
    /// A failure is "cannot ACTION on NAME: OUTPUT".
    std::string run(std::string_view action, const std::string& script, std::string_view input = {}) const;

private:
    std::string name_;
    std::vector<std::string> carrier_;
    RemoteContext& context_;
    std::vector<std::string> wrapper_;
    bool may_prompt_;
};

/// A change to the other machine, which a shell that waits there undoes when its input ends. So it is undone even if
/// this process is killed, or the link drops.
class RemoteChange {
public:
    /// `change` prints one line. `undo` may run before it has finished. Throws Error.
    RemoteChange(const Shell& shell, const std::string& change, const std::string& undo);
    RemoteChange(const RemoteChange&) = delete;
    RemoteChange& operator=(const RemoteChange&) = delete;
    ~RemoteChange();

    const std::string& line() const { return line_; }
    /// For the warning if the undoing is not seen, such as "/tmp/x is removed".
    void set_undone_text(std::string text) { undone_text_ = std::move(text); }

private:
    const Shell& shell_;
    std::unique_ptr<Subprocess> keeper_;
    std::string line_;
    std::string undone_text_;
};

} // namespace gharial::tools
