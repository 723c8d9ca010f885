#include "core/base/console.hpp"
#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "tools/cli/commands.hpp"
#include "tools/report/analyse.hpp"
#include "tools/report/event_listing.hpp"
#include "tools/report/json_report.hpp"
#include "tools/report/text_report.hpp"

#include <CLI/CLI.hpp>
#include <gharial/parse.hpp>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

namespace gharial::tools {
namespace {

struct ReportOptions {
    std::string capture;
    std::string event;
    bool json = false;
    bool events = false;
    TextLayout layout;
    SymbolOptions symbols;
};

void add_report_options(CLI::App& verb, ReportOptions& options) {
    const auto check_count = [](const std::string& text) {
        return to_unsigned(text) ? std::string() : "'" + text + "' is not a whole number of rows";
    };
    verb.add_option("CAPTURE", options.capture, "A capture directory, from gharial or gatord")->required();
    verb.add_flag("--json", options.json, "Print every figure as JSON");
    verb.add_option("--top", options.layout.top, "Rows of each table but the counters; 0 for all")
        ->option_text(core::formatted("N ({})", options.layout.top))
        ->check(check_count);
    verb.add_flag("--events", options.events, "List every kernel event in time order, in place of the report");
    verb.add_option("--event", options.event, "Which of several sampled events to show, or which to list")
        ->option_text("GLOB");
    verb.add_option("--debug-dir", options.symbols.debug_directories, "Also look here for symbols; may be repeated")
        ->option_text("DIR")
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory);
    verb.add_option("--sysroot", options.symbols.sysroot, "A copy of the target's root file system")
        ->option_text("DIR")
        ->check(CLI::ExistingDirectory);
    verb.add_option("--vmlinux", options.symbols.vmlinux, "The target's kernel, for its lines and names")
        ->option_text("FILE")
        ->check(CLI::ExistingFile);
    verb.add_flag("--lines", options.layout.lines, "Also list the hottest source lines");
    verb.add_flag_callback(
        "--no-inline", [&options] { options.symbols.inlined_frames = false; }, "Leave out inlined functions");
}

void fit_to_terminal(TextLayout& layout) {
    constexpr std::size_t narrowest = 60;
    winsize terminal{};
    if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col != 0) {
        layout.width = std::max<std::size_t>(terminal.ws_col, narrowest);
    }
}

void print_events(const ReportOptions& options) {
    core::Console console;
    for (const std::string& warning : list_events(options.capture, options.event, options.json)) {
        console.warn(warning);
    }
}

void print_report(ReportOptions options) {
    fit_to_terminal(options.layout);
    const char* servers = std::getenv("DEBUGINFOD_URLS");
    options.symbols.use_debuginfod = servers != nullptr && !trim(servers).empty();
    const Report report =
        analyse(options.capture, options.symbols, options.event, options.json || options.layout.lines);
    const std::string text = options.json ? json_report(report) : text_report(report, options.layout);
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw core::system_failure("cannot write the report", errno);
    }
}

} // namespace

int run_report(int argc, char** argv) {
    CLI::App app("Say where the time went, and what the counters read", "gharial report");
    ReportOptions options;
    add_report_options(app, options);
    try {
        app.parse(argc - 1, argv + 1);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw UsageError(core::formatted("{}; see gharial report --help", error.what()));
    }
    options.events ? print_events(options) : print_report(options);
    return 0;
}

} // namespace gharial::tools
