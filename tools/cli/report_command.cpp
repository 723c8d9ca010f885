#include "core/base/console.hpp"
#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/shared_options.hpp"
#include "tools/html/html_report.hpp"
#include "tools/report/event_listing.hpp"
#include "tools/report/json_report.hpp"
#include "tools/report/text_report.hpp"

#include <CLI/CLI.hpp>
#include <gharial/parse.hpp>

#include <cerrno>
#include <cstdio>

namespace gharial::tools {
namespace {

struct ReportOptions {
    std::string capture;
    std::optional<std::string> html;
    bool json = false;
    bool events = false;
    TextLayout layout;
    AnalysisOptions analysis;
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
    verb.add_option("--html", options.html, "Write a page for the browser, in place of the text")
        ->option_text("FILE")
        ->check([](const std::string& path) { return path.empty() ? "the name is empty" : ""; })
        ->excludes("--events");
    verb.add_flag("--lines", options.layout.lines, "Also list the hottest source lines");
    verb.add_option("--event", options.analysis.event, "Which of several sampled events to show, or which to list")
        ->option_text("GLOB");
    add_filter_options(verb, options.analysis.filters);
    add_symbol_options(verb, options.analysis.symbols);
}

void print_events(const ReportOptions& options) {
    core::Console console;
    for (const std::string& warning :
         list_events(options.capture, options.analysis.event, options.analysis.filters, options.json)) {
        console.warn(warning);
    }
}

void print_text(const std::string& text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw core::system_failure("cannot write the report", errno);
    }
}

void print_report(ReportOptions options) {
    options.layout.width = output_width(options.layout.width);
    options.analysis.with_lines = options.json || options.layout.lines;
    const Report report = analyse(options.capture, options.analysis);
    print_text(options.json ? json_report(report) : text_report(report, options.layout));
}

void write_page(ReportOptions options, const std::string& path) {
    if (options.json && path == "-") {
        throw UsageError("--json and --html cannot both go to standard output");
    }
    options.analysis.with_lines = options.json;
    const Report report = write_html_report(options.capture, options.analysis, path);
    core::Console console;
    for (const std::string& warning : report.warnings) {
        console.warn(warning);
    }
    if (path != "-") {
        console.say("wrote " + path);
    }
    if (options.json) {
        print_text(json_report(report));
    }
}

} // namespace

int run_report(int argc, char** argv) {
    CLI::App app("Say where the time went, and what the counters read", "gharial report");
    ReportOptions options;
    add_report_options(app, options);
    if (!parse_command(app, argc, argv)) {
        return 0;
    }
    if (options.html) {
        write_page(options, *options.html);
    } else {
        options.events ? print_events(options) : print_report(options);
    }
    return 0;
}

} // namespace gharial::tools
