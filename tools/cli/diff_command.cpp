#include "core/base/console.hpp"
#include "core/base/format.hpp"
#include "core/input/words.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/shared_options.hpp"
#include "tools/diff/diff_output.hpp"
#include "tools/output/output_file.hpp"

#include <CLI/CLI.hpp>

namespace gharial::tools {
namespace {

constexpr int unchecked_status = 1;
constexpr int crossed_status = 3;

struct DiffOptions {
    Both<std::string> captures;
    Both<std::string> sysroots;
    bool json = false;
    std::optional<std::string> svg;
    std::optional<Basis> basis;
    std::vector<Threshold> thresholds;
    TextLayout layout;
    AnalysisOptions analysis;
};

void add_diff_options(CLI::App& verb, DiffOptions& options) {
    const auto take_basis = [&options](const std::string& name) {
        const auto* found = std::find(basis_names.begin(), basis_names.end(), name);
        if (found == basis_names.end()) {
            throw CLI::ValidationError("--by", core::in_quotes(name) + " is not time, rate or share");
        }
        options.basis = static_cast<Basis>(found - basis_names.begin());
    };
    const auto take_thresholds = [&options](const std::vector<std::string>& rules) {
        for (const std::string& rule : rules) {
            try {
                options.thresholds.push_back(parse_threshold(rule));
            } catch (const core::Error& error) {
                throw CLI::ValidationError("--fail-if " + core::in_quotes(rule), error.what());
            }
        }
    };
    verb.add_option("A", options.captures[0], "The capture before the change")->required();
    verb.add_option("B", options.captures[1], "The capture after it")->required();
    verb.add_flag("--json", options.json, "Print every figure as JSON");
    verb.add_option_function<std::string>(
            "--svg", [&options](const std::string& path) { options.svg = path; },
            "Also draw a differential flame graph")
        ->option_text("FILE");
    verb.add_option_function<std::vector<std::string>>(
            "--fail-if", take_thresholds, "Exit 3 at a change such as 'function.total:parse_*:+10%'; may be repeated")
        ->option_text("RULE")
        ->allow_extra_args(false);
    verb.add_option_function<std::string>("--by", take_basis, "Show functions' CPU time, that a second, or their share")
        ->option_text("time|rate|share");
    add_top_option(verb, options.layout.top);
    add_analysis_options(verb, options.analysis);
    verb.add_option("--sysroot-a", options.sysroots[0], "As --sysroot, for A alone")
        ->option_text("DIR")
        ->check(CLI::ExistingDirectory);
    verb.add_option("--sysroot-b", options.sysroots[1], "As --sysroot, for B alone")
        ->option_text("DIR")
        ->check(CLI::ExistingDirectory);
}

StackProfile read_side(const DiffOptions& options, std::size_t side) {
    AnalysisOptions analysis = options.analysis;
    if (!options.sysroots[side].empty()) {
        analysis.symbols.sysroot = options.sysroots[side];
    }
    try {
        return collect_stacks(options.captures[side], analysis, false);
    } catch (const core::Error& error) {
        throw core::Error(core::formatted("{}: {}", side_names[side], error.what()));
    }
}

/// Standard output may be in a file, so a log gets the cause of the status too.
int status_after(const std::vector<Verdict>& verdicts) {
    core::Console console;
    int status = 0;
    for (const Verdict& verdict : verdicts) {
        const std::string rule = "threshold " + core::in_quotes(verdict.threshold);
        if (verdict.result == Verdict::Result::unchecked) {
            console.say(core::formatted("{} cannot be checked: {}", rule, verdict.reason));
            status = unchecked_status;
        } else if (verdict.result == Verdict::Result::crossed) {
            const std::size_t others = verdict.crossed.size() - 1;
            console.say(core::formatted("{} is crossed by {}{}", rule, finding_text(verdict.crossed.front()),
                                        others != 0 ? core::formatted("; and by {} more", others) : ""));
            status = status == 0 ? crossed_status : status;
        }
    }
    return status;
}

} // namespace

int run_diff(int argc, char** argv) {
    CLI::App app("Say what changed from one capture to another", "gharial diff");
    DiffOptions options;
    add_diff_options(app, options);
    if (!parse_command(app, argc, argv)) {
        return 0;
    }
    const bool draws_to_output = options.svg && is_standard_output(*options.svg);
    if (draws_to_output && options.json) {
        throw UsageError("--json and --svg - cannot both have standard output");
    }
    options.layout.width = output_width(options.layout.width);
    std::optional<OutputFile> graph;
    if (options.svg) {
        graph.emplace(*options.svg);
    }

    const Comparison comparison =
        compare(options.captures, {read_side(options, 0), read_side(options, 1)}, options.basis);
    std::vector<Verdict> verdicts;
    verdicts.reserve(options.thresholds.size());
    for (const Threshold& threshold : options.thresholds) {
        verdicts.push_back(judge(threshold, comparison));
    }
    if (graph) {
        graph->write(flame_diff(comparison));
        graph->commit();
    }
    if (!draws_to_output) {
        core::print_result(options.json ? json_diff(comparison, verdicts)
                                        : text_diff(comparison, verdicts, options.layout));
    }
    return status_after(verdicts);
}

} // namespace gharial::tools
