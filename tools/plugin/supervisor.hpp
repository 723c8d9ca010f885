#pragma once

// Runs a plugin's code in a child process, whose crash or hang becomes a finding.

#include "core/provider/channel.hpp"
#include "tools/plugin/findings.hpp"

#include <functional>

namespace gharial::tools::plugin {

struct Progress;

/// The child's side.
class Reporter {
public:
    Reporter(core::Channel& channel, Progress& progress) : channel_(channel), progress_(progress) {}

    /// A crash or a hang from now on fails this check.
    void begin(Check check);
    /// The plugin's function that is about to run, such as "open"; "" when it has returned.
    void enter(std::string_view call);

    void pass(Check check, std::string text) { send({check, Finding::Result::passed, std::move(text)}); }
    void warn(Check check, std::string text, std::string fix) {
        send({check, Finding::Result::warning, std::move(text), std::move(fix)});
    }
    void fail(Check check, std::string text, std::string fix) {
        send({check, Finding::Result::failed, std::move(text), std::move(fix)});
    }
    /// Why the checks that are left cannot be made on this machine.
    void give_up(std::string why) { send({.result = Finding::Result::skipped, .text = std::move(why)}); }

private:
    void send(const Finding& finding) { channel_.send(finding); }

    core::Channel& channel_;
    Progress& progress_;
};

/// Afterwards each check has a finding. A core::Error from `trial` is the user's mistake, and is thrown again here.
void supervise(const std::function<void(Reporter&)>& trial, Findings& findings);

} // namespace gharial::tools::plugin
