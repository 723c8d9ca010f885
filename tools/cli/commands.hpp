#pragma once

// The commands of gharial-tools. Each takes the whole command line, whose first argument is its name, and returns the
// exit status or throws.

#include "core/base/usage_error.hpp"

namespace gharial::tools {

using core::UsageError;

int run_report(int argc, char** argv);
int run_export(int argc, char** argv);
int run_diff(int argc, char** argv);
int run_import(int argc, char** argv);
int run_barman_config(int argc, char** argv);
int run_plugin(int argc, char** argv);
int run_top(int argc, char** argv);
int run_metrics(int argc, char** argv);
/// `record`, `list` or `doctor`, with --remote, --ssh or --adb.
int run_remote(int argc, char** argv);

} // namespace gharial::tools
