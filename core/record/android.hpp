#pragma once

// Android's packages and activities, through its programs pm and am.

#include "core/base/console.hpp"
#include "core/config/session.hpp"

namespace gharial::core {

/// Whether this user can record a package only by becoming its user.
bool needs_run_as(bool is_system_wide);
/// Throws Error unless the package is installed, and this user may start and record packages.
void check_android_package(const AwaitedProcess& package);

/// As a shell splits them, with quotes and backslashes, but nothing is expanded or run. Throws Error.
std::vector<std::string> activity_words(std::string_view text);

/// Starts the activity, if there is one. Throws Error.
void start_activity(const AwaitedProcess& awaited);
/// Stops the package, if there was an activity to start.
void stop_activity(const std::optional<AwaitedProcess>& awaited, Console& console);

} // namespace gharial::core
