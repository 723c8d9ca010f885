#include "tools/cli/shared_options.hpp"

#include "core/base/format.hpp"
#include "core/input/words.hpp"
#include "tools/cli/commands.hpp"

#include <CLI/CLI.hpp>
#include <gharial/parse.hpp>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>

namespace gharial::tools {
namespace {

Time parse_moment(const std::string& flag, const std::string& text) {
    constexpr Time second = 1'000'000'000;
    constexpr std::pair<std::string_view, Time> units[] = {
        {"ns", 1},          {"us", 1'000},        {"ms", 1'000'000},    {"s", second},
        {"m", 60 * second}, {"min", 60 * second}, {"h", 3600 * second}, {"", second}};
    constexpr double latest = 9e18;
    const auto* unit = std::find_if(std::begin(units), std::end(units),
                                    [&](const auto& candidate) { return text.ends_with(candidate.first); });
    const std::string_view number = std::string_view(text).substr(0, text.size() - unit->first.size());
    const double time = to_real(number).value_or(-1) * static_cast<double>(unit->second);
    if (!std::isfinite(time) || time < 0 || time > latest) {
        throw CLI::ValidationError(flag, core::in_quotes(text) + " is not a time such as 1.5, 40us, 200ms or 5m");
    }
    return std::llround(time);
}

void add_cpu_list(std::string_view list, std::set<std::int32_t>& cpus) {
    const auto listed = to_cpu_list(list);
    if (!listed || listed->empty()) {
        throw CLI::ValidationError("--cpu", core::in_quotes(list) + " is not a list of CPUs such as 0,4-7");
    }
    cpus.insert(listed->begin(), listed->end());
}

} // namespace

void add_symbol_options(CLI::App& verb, SymbolOptions& symbols) {
    const char* servers = std::getenv("DEBUGINFOD_URLS");
    symbols.use_debuginfod = servers != nullptr && !trim(servers).empty();
    verb.add_option("--debug-dir", symbols.debug_directories, "Also look here for symbols; may be repeated")
        ->option_text("DIR")
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory);
    verb.add_option("--sysroot", symbols.sysroot, "A copy of the target's root file system")
        ->option_text("DIR")
        ->check(CLI::ExistingDirectory);
    verb.add_option("--vmlinux", symbols.vmlinux, "The target's kernel, for its lines and names")
        ->option_text("FILE")
        ->check(CLI::ExistingFile);
    verb.add_flag_callback(
        "--no-inline", [&symbols] { symbols.inlined_frames = false; }, "Leave out inlined functions");
}

void add_filter_options(CLI::App& verb, Filters& filters) {
    const auto add_moment = [&](const std::string& flag, std::optional<Time>& moment, const std::string& help) {
        const auto take = [flag, &moment, &filters](const std::string& text) {
            moment = parse_moment(flag, text);
            if (filters.to && filters.from.value_or(0) >= *filters.to) {
                throw CLI::ValidationError("--to must be later than " + std::string(filters.from ? "--from" : "0"));
            }
        };
        verb.add_option_function<std::string>(flag, take, help)->option_text("TIME");
    };
    add_moment("--from", filters.from, "Only from this time on: seconds, or with ns, us, ms, m or h");
    add_moment("--to", filters.to, "Only before this time");
    verb.add_option("--process", filters.processes, "Only this process; may be repeated")
        ->option_text("PID|GLOB")
        ->allow_extra_args(false);
    verb.add_option("--thread", filters.threads, "Only this thread; may be repeated")
        ->option_text("TID|GLOB")
        ->allow_extra_args(false);
    const auto take_cpus = [&filters](const std::vector<std::string>& lists) {
        for (const std::string& list : lists) {
            add_cpu_list(list, filters.cpus);
        }
    };
    verb.add_option_function<std::vector<std::string>>("--cpu", take_cpus, "Only these CPUs, such as 0,4-7")
        ->option_text("LIST")
        ->allow_extra_args(false);
    verb.add_option("--during", filters.during, "Only while a span of this name ran; may be repeated")
        ->option_text("SPAN")
        ->allow_extra_args(false);
}

void add_analysis_options(CLI::App& verb, AnalysisOptions& options) {
    verb.add_option("--event", options.event, "Which of several sampled events to use")->option_text("GLOB");
    add_filter_options(verb, options.filters);
    add_symbol_options(verb, options.symbols);
}

void add_top_option(CLI::App& verb, std::size_t& rows) {
    verb.add_option("--top", rows, "Rows of each table but the counters; 0 for all")
        ->option_text(core::formatted("N ({})", rows))
        ->check([](const std::string& text) {
            return to_unsigned(text) ? std::string() : core::in_quotes(text) + " is not a whole number of rows";
        });
}

bool parse_command(CLI::App& verb, int argc, char** argv) {
    try {
        verb.parse(argc - 1, argv + 1);
        return true;
    } catch (const CLI::Success& request) {
        verb.exit(request);
        return false;
    } catch (const CLI::ParseError& error) {
        throw UsageError(core::formatted("{}; see {} --help", error.what(), verb.get_name()));
    }
}

std::size_t output_width(std::size_t otherwise) {
    constexpr std::size_t narrowest = 60;
    winsize terminal{};
    const bool is_known = ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col != 0;
    return is_known ? std::max<std::size_t>(terminal.ws_col, narrowest) : otherwise;
}

} // namespace gharial::tools
