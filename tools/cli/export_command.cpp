#include "core/base/console.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/shared_options.hpp"
#include "tools/export/apc_export.hpp"
#include "tools/export/csv_export.hpp"
#include "tools/export/image_export.hpp"
#include "tools/export/perfetto_export.hpp"
#include "tools/export/pprof_export.hpp"
#include "tools/flame/flame_export.hpp"
#include "tools/output/output_file.hpp"

#include <CLI/CLI.hpp>
#include <unistd.h>

namespace gharial::tools {
namespace {

struct ExportFormat {
    std::string_view name;
    std::vector<std::string> (*write)(const ExportRequest&); ///< returns the warnings
    bool is_binary = false;
    bool takes_analysis = true; ///< the filters, --event and the symbol options
    bool takes_off_cpu = false;
    bool takes_table = false;
};

constexpr ExportFormat export_formats[] = {
    {.name = "perfetto", .write = export_perfetto, .is_binary = true},
    {.name = "pprof", .write = export_pprof, .is_binary = true, .takes_off_cpu = true},
    {.name = "folded", .write = export_folded, .takes_off_cpu = true},
    {.name = "svg", .write = export_svg, .takes_off_cpu = true},
    {.name = "csv", .write = export_csv, .takes_table = true},
    {.name = "images", .write = export_images},
    {.name = "apc", .write = export_apc, .takes_analysis = false},
};

void add_export_options(CLI::App& verb, std::string& format, ExportRequest& request) {
    std::vector<std::string> formats;
    for (const ExportFormat& known : export_formats) {
        formats.emplace_back(known.name);
    }
    verb.add_option("CAPTURE", request.capture, "A capture directory, from gharial or gatord")->required();
    verb.add_option("--format", format, "What to write")
        ->option_text(core::join(formats, "|"))
        ->check(CLI::IsMember(formats))
        ->required();
    verb.add_option("-o,--output", request.output,
                    "The file, or - for standard output; for images and apc, a new directory")
        ->option_text("FILE")
        ->required();
    verb.add_flag("--off-cpu", request.off_cpu, "Show the time off the CPU, in place of the samples");
    verb.add_option("--table", request.table, "For csv: what the rows are; counters by default")
        ->option_text(core::join(csv_tables(), "|"))
        ->check(CLI::IsMember(csv_tables()));
    add_analysis_options(verb, request.analysis);
}

void refuse_unused_flags(const CLI::App& verb, const ExportFormat& format) {
    for (const CLI::Option* option : verb.get_options()) {
        const std::string flag = option->get_name();
        const bool is_taken = flag == "--off-cpu" ? format.takes_off_cpu
                              : flag == "--table" ? format.takes_table
                                                  : format.takes_analysis || option->get_required();
        if (option->count() != 0 && !is_taken) {
            throw UsageError(core::formatted("--format {} does not take {}{}", format.name, flag,
                                             format.takes_analysis ? "" : ": it copies the whole capture"));
        }
    }
}

} // namespace

int run_export(int argc, char** argv) {
    CLI::App app("Write a capture in a form that other tools open", "gharial export");
    std::string name;
    ExportRequest request;
    add_export_options(app, name, request);
    if (!parse_command(app, argc, argv)) {
        return 0;
    }
    const ExportFormat& format = *std::find_if(std::begin(export_formats), std::end(export_formats),
                                               [&](const ExportFormat& known) { return known.name == name; });
    refuse_unused_flags(app, format);
    if (format.is_binary && is_standard_output(request.output) && ::isatty(STDOUT_FILENO) != 0) {
        throw UsageError(core::formatted("{} is binary, and standard output is a terminal; give -o FILE", name));
    }
    core::Console console;
    for (const std::string& warning : format.write(request)) {
        console.warn(warning);
    }
    return 0;
}

} // namespace gharial::tools
