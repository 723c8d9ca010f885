// The workstation side. The agent runs this for any verb that it lacks, so it speaks as `gharial`.

#include "core/base/console.hpp"
#include "core/base/text.hpp"
#include "core/input/words.hpp"
#include "tools/cli/commands.hpp"

#include <cstdio>

namespace gharial::tools {
namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;

int fail(std::string_view message, int status) {
    std::fprintf(stderr, "gharial: %s\n", core::printable(message).c_str());
    return status;
}

int run(int argc, char** argv) {
    const std::string_view verb = argc > 1 ? argv[1] : "";
    if (verb == "report") {
        return run_report(argc, argv);
    }
    if (verb == "export") {
        return run_export(argc, argv);
    }
    if (verb == "diff") {
        return run_diff(argc, argv);
    }
    if (verb == "import" || verb == "barman-config") {
        return (verb == "import" ? run_import : run_barman_config)(argc, argv);
    }
    if (verb == "plugin") {
        return run_plugin(argc, argv);
    }
    if (verb == "record" || verb == "list" || verb == "doctor") {
        return run_remote(argc, argv);
    }
    if (verb == "top" || verb == "metrics") {
        return (verb == "top" ? run_top : run_metrics)(argc, argv);
    }
    if (verb == "--version") {
        core::print_result("gharial " GHARIAL_VERSION "\n");
        return 0;
    }
    throw UsageError((verb.empty() ? "give a command" : "unknown command " + core::in_quotes(verb)) +
                     "; see gharial --help");
}

} // namespace
} // namespace gharial::tools

int main(int argc, char** argv) {
    try {
        return gharial::tools::run(argc, argv);
    } catch (const gharial::tools::UsageError& error) {
        return gharial::tools::fail(error.what(), gharial::tools::usage_status);
    } catch (const std::exception& error) {
        return gharial::tools::fail(error.what(), gharial::tools::failure_status);
    }
}
