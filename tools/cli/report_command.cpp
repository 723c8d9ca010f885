#include "core/base/console.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/shared_options.hpp"
#include "tools/html/html_report.hpp"
#include "tools/output/output_file.hpp"
#include "tools/report/event_listing.hpp"
#include "tools/report/json_report.hpp"
#include "tools/report/text_report.hpp"

#include <CLI/CLI.hpp>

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
    verb.add_option("CAPTURE", options.capture, "A capture directory, from gharial or gatord")->required();
    verb.add_flag("--json", options.json, "Print every figure as JSON");
    add_top_option(verb, options.layout.top);
    verb.add_flag("--list-events", options.events, "List every kernel event in time order, in place of the report");
    verb.add_option("--html", options.html, "Write a page for the browser, in place of the text")
        ->option_text("FILE")
        ->check([](const std::string& path) { return path.empty() ? "the name is empty" : ""; })
        ->excludes("--list-events");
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

void print_report(ReportOptions options) {
    options.layout.width = output_width(options.layout.width);
    options.analysis.with_lines = options.json || options.layout.lines;
    const Report report = analyse(options.capture, options.analysis);
    core::print_result(options.json ? json_report(report) : text_report(report, options.layout));
}

void write_page(ReportOptions options, const std::string& path) {
    if (options.json && is_standard_output(path)) {
        throw UsageError("--json and --html cannot both go to standard output");
    }
    options.analysis.with_lines = options.json;
    const Report report = write_html_report(options.capture, options.analysis, path);
    core::Console console;
    for (const std::string& warning : report.warnings) {
        console.warn(warning);
    }
    if (!is_standard_output(path)) {
        console.say("wrote " + path);
    }
    if (options.json) {
        core::print_result(json_report(report));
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
