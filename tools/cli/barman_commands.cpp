#include "core/base/console.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "tools/barman/config_header.hpp"
#include "tools/barman/import.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/shared_options.hpp"
#include "tools/output/output_file.hpp"

#include <CLI/CLI.hpp>
#include <sys/stat.h>

namespace gharial::tools {
namespace {

/// Unlike a report, a header holds nothing private, and another user may run the build.
void share_as_source(const std::string& path) {
    const mode_t mask = ::umask(0);
    ::umask(mask);
    struct stat status {};
    if (path != "-" && ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
        ::chmod(path.c_str(), DEFFILEMODE & ~mask);
    }
}

} // namespace

int run_import(int argc, char** argv) {
    CLI::App app("Make a capture from a dump of barman, the bare-metal agent", "gharial import");
    barman::ImportRequest request;
    app.add_option("DUMP", request.dump, "Memory that holds barman's buffer, a stream of its frames, or ITM packets")
        ->required();
    app.add_option("ELF", request.images, "The firmware, for the names of its functions")->option_text("FILE...");
    app.add_option("-o,--output", request.output, "The new capture; gharial.apc by default")->option_text("X.apc");
    app.add_flag("-f,--force", request.may_replace, "Replace a capture of that name");
    app.add_flag("--compress", request.compress, "Store the data as zstd");
    if (parse_command(app, argc, argv)) {
        const barman::ImportResult result = barman::import_dump(request);
        core::Console console;
        for (const std::string& warning : result.warnings) {
            console.warn(warning);
        }
        console.say(result.summary);
    }
    return 0;
}

int run_barman_config(int argc, char** argv) {
    CLI::App app("Make barman's configuration header from barman.xml", "gharial barman-config");
    std::string input;
    std::string output = "barman_config.h";
    app.add_option("XML", input, "The store, events and custom counters of the firmware")->required();
    app.add_option("-o,--output", output, "The header, or - for standard output; barman_config.h by default")
        ->option_text("FILE");
    if (!parse_command(app, argc, argv)) {
        return 0;
    }
    const barman::Config config = barman::read_config(input);
    if (const auto path = core::real_path(output); path && path == core::real_path(input)) {
        throw UsageError(output + " is the input, so it is not replaced");
    }
    if (core::lower_case(output).ends_with(".xml")) {
        throw UsageError(output + " ends in .xml, and the output is a C header; give a name such as barman_config.h");
    }
    core::Console console;
    for (const std::string& warning : config.warnings) {
        console.warn(warning);
    }
    OutputFile file(output);
    file.write(barman::config_header(config));
    file.commit();
    share_as_source(output);
    return 0;
}

} // namespace gharial::tools
