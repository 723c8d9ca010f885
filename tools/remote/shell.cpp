#include "tools/remote/shell.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/host/runner.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {
namespace {

using core::formatted;

constexpr std::string_view start_mark = "gharial-begins";
constexpr std::string_view undone_mark = "gharial-undone";

} // namespace

Shell::Shell(std::string name, std::vector<std::string> carrier, RemoteContext& context,
             std::vector<std::string> wrapper, bool may_prompt)
    : name_(std::move(name)), carrier_(std::move(carrier)), context_(context), wrapper_(std::move(wrapper)),
      may_prompt_(may_prompt) {}

std::unique_ptr<Subprocess> Shell::start(const std::string& script) const {
    constexpr int most_lines = 1000;
    std::vector<std::string> there = wrapper_;
    there.insert(there.end(), {"sh", "-c", formatted("echo {}; {}", start_mark, script)});
    std::vector<std::string> here = carrier_;
    here.push_back("exec " + shell_words(there));
    context_.console().debug(formatted("on {}: {}", name_, script));

    auto process = std::make_unique<Subprocess>(std::move(here), may_prompt_, context_);
    std::string last;
    for (int count = 0; count < most_lines; ++count) {
        auto line = process->read_line();
        if (!line) {
            throw core::Error(formatted("cannot run a shell on {}: {} {}{}{}", name_, carrier_.front(),
                                        core::wait_status_text(process->await_status()), last.empty() ? "" : ": ",
                                        last));
        }
        if (line->ends_with(start_mark)) {
            return process;
        }
        last = std::move(*line);
    }
    throw core::Error(formatted("cannot run a shell on {}: the login there prints without end", name_));
}

Shell::Result Shell::attempt(const std::string& script, std::string_view input) const {
    constexpr std::size_t most_output = std::size_t{64} << 10;
    const auto process = start("exec 2>&1; " + script);
    process->write(input);
    process->end_input();
    // On a slow link, megabytes of the input may still be on their way.
    process->set_patience(context_.patience() * (input.size() > most_output ? 10 : 1));
    std::string output;
    for (std::string piece; !(piece = process->read(most_output)).empty();) {
        if (output.append(piece).size() > most_output) {
            throw core::Error(formatted("the shell on {} prints far more than it should", name_));
        }
    }
    return {process->await_status() == 0, std::string(trim(output))};
}

std::string Shell::run(std::string_view action, const std::string& script, std::string_view input) const {
    Result result = attempt(script, input);
    if (!result.succeeded) {
        std::replace(result.output.begin(), result.output.end(), '\n', ' ');
        throw core::Error(formatted("cannot {} on {}: {}", action, name_,
                                    result.output.empty() ? "it failed, or the link dropped" : result.output));
    }
    return std::move(result.output);
}

RemoteChange::RemoteChange(const Shell& shell, const std::string& change, const std::string& undo)
    : shell_(shell),
      keeper_(shell.start(formatted("undo() {{ trap '' HUP INT TERM PIPE; {{ {}; }} >/dev/null 2>&1 && echo {}; }}; "
                                    "trap undo EXIT; trap exit HUP INT TERM PIPE; {}; read end",
                                    undo, undone_mark, change))),
      line_(keeper_->read_line().value_or("")) {}

RemoteChange::~RemoteChange() {
    keeper_->end_input();
    keeper_->set_patience(std::min(shell_.context().patience(), 10 * core::second));
    bool is_undone = false;
    try {
        is_undone = keeper_->read_line() == undone_mark;
    } catch (const std::exception& error) {
        shell_.context().console().debug(error.what());
    }
    if (!is_undone && !undone_text_.empty()) {
        shell_.context().console().warn(
            formatted("{} did not confirm that {}; if the link has dropped, that is done once it notices",
                      shell_.name(), undone_text_));
    }
}

} // namespace gharial::tools
