// The workstation side. The agent runs this for any verb that it lacks, so it speaks as `gharial`.

#include "core/base/console.hpp"
#include "core/base/text.hpp"
#include "core/input/words.hpp"
#include "tools/cli/commands.hpp"

#include <cstdio>

namespace gharial::tools {
namespace {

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
    } catch (const std::exception& error) {
        std::fprintf(stderr, "gharial: %s\n", gharial::core::printable(error.what()).c_str());
        return gharial::core::exit_status_for(error);
    }
}
