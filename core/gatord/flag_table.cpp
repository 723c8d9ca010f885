#include "core/gatord/flag_table.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/words.hpp"
#include "core/query/table.hpp"

#include <getopt.h>

#include <algorithm>

namespace gharial::core {
namespace {

struct FlagSpelling {
    int key;
    std::string_view name;  ///< empty if it has only a letter
    std::string_view value; ///< empty if it takes none
    std::string_view help;

    bool has_letter() const { return key < smmu_model_key; }
    std::string text() const { return name.empty() ? formatted("-{:c}", key) : formatted("--{}", name); }
};

constexpr FlagSpelling flag_spellings[] = {
    {'o', "output", "DIR", "record to DIR.apc and exit; without it, wait for a client"},
    {'p', "port", "N|uds", "the TCP port (8080), or only the Unix socket"},
    {'a', "allow-command", "", "let a client's session name a command to run"},
    {'A', "app", "", "run and record the command that the remaining words make"},
    {'w', "app-cwd", "DIR", "where the command runs"},
    {'i', "pid", "PID,...", "record these processes"},
    {'Q', "wait-process", "NAME", "wait for this program to run, and record it"},
    {'l', "android-pkg", "PACKAGE", "the same for an Android package"},
    {'m', "android-activity", "ACTIVITY", "start this activity of the package first"},
    {'n', "activity-args", "TEXT", "more arguments for `am start`"},
    {'S', "system-wide", "yes|no", "record everything (yes, unless a process is named)"},
    {'I', "inherit", "yes|no|poll|experimental", "follow new threads and children (yes); the last two mean yes"},
    {'x', "stop-on-exit", "yes|no", "end when the named processes do (yes)"},
    {'t', "max-duration", "SECONDS", "end after this long (0: no limit)"},
    {'r', "sample-rate", "none|low|normal|high", "0, 101, 1009 or 10007 samples a second (normal)"},
    {'u', "call-stack-unwinding", "yes|no", "record each sample's callers (yes)"},
    {'k', "exclude-kernel", "yes|no", "leave the kernel out (yes, unless system-wide)"},
    {'Y', "off-cpu-time", "yes|no", "take a stack when a thread leaves its CPU (no)"},
    {'C', "counters", "NAME[:EVENT],...", "counters and metric groups to record"},
    {'M', "metric-group", "GROUP,...", "groups of metrics to record"},
    {'W', "workflow", "topdown|spe", "a ready choice of metrics, or SPE"},
    {'X', "spe", "ID[:FILTER]...", "SPE, with events=BIT,... ops=LD,ST,B min_latency=N inv"},
    {'F', "spe-sample-rate", "N", "operations between SPE samples (100000)"},
    {'c', "config-xml", "FILE", "the choice of counters (configuration.xml beside gatord)"},
    {'s', "session-xml", "FILE", "the session of a local capture"},
    {'E', "append-events-xml", "FILE", "more counters"},
    {'e', "events-xml", "FILE", "the same, merged before those of -E"},
    {'P', "pmus-xml", "FILE", "more PMUs"},
    {'N', "num-pmu-counters", "N", "each core's programmable counters, if probing gets it wrong"},
    {smmu_model_key, "smmuv3-model", "ID[,ID]", "the SMMU's model, or its IIDR"},
    {'Z', "mmap-pages", "N", "pages in each of the kernel's rings; a power of two"},
    {'f', "use-efficient-ftrace", "yes|no", "binary ftrace data in place of text (yes)"},
    {'g', "gpu-timeline", "no|auto", "there is no GPU timeline"},
    {metric_mode_key, "metric-mode", "auto|ebs", "there is no strobing"},
    {'D', "disable-kernel-annotations", "", "leave out the gator/* tracepoints"},
    {'O', "disable-cpu-onlining", "yes|no", "an offline CPU is never brought online"},
    {'R', "print", "WHAT,...", "events.xml counters.xml defaults.xml counters detailed-counters workflows"},
    {'J', "probe-report", "", "write probe_report.json beside gatord, and exit"},
    {'L', "capture-log", "", "keep messages in gator-log.txt, beside gatord and in the capture"},
    {'d', "debug", "", "say more"},
    {'T', "trace", "", "the same"},
    {'v', "version", "", "print the version, and exit with 1"},
    {'V', "", "", "the same, with the build"},
    {'h', "help", "", "print this"},
    {board_key, "board", "FILE", "what this machine allows (/etc/gharial/board.yaml)"},
    {plugin_dir_key, "plugin-dir", "DIR", "look here for providers too"},
    {root_key, "root", "DIR", "read /proc, /sys and /dev under DIR"},
    {set_key, "set", "PROVIDER.OPTION=VALUE", "set a provider's option"},
    {from_run_as_key, "from-run-as", "", "gatord gives this to the copy of itself that it runs as a package"},
};

const FlagSpelling* spelling_of(int key) {
    const auto* found = std::find_if(std::begin(flag_spellings), std::end(flag_spellings),
                                     [&](const FlagSpelling& flag) { return flag.key == key; });
    return found != std::end(flag_spellings) ? found : nullptr;
}

/// `key` is getopt's optopt.
Error unknown_flag(std::string_view word, int key) {
    if (!word.starts_with("--")) {
        return Error(formatted("there is no flag {}; --help lists them", in_quotes(formatted("-{:c}", char(key)))));
    }
    if (const FlagSpelling* flag = spelling_of(key)) {
        return Error(key == 'A' ? "the command must follow --app as separate words" : flag->text() + " takes no value");
    }
    word = word.substr(0, word.find('='));
    std::vector<std::string> all;
    std::vector<std::string> meant;
    for (const FlagSpelling& flag : flag_spellings) {
        if (all.emplace_back(flag.text()).starts_with(word)) {
            meant.push_back(flag.text());
        }
    }
    return Error(meant.empty() ? formatted("there is no flag {}; the nearest is {}", in_quotes(word),
                                           nearest(word, all).value_or(""))
                               : formatted("{} could be any of {}", in_quotes(word), join(meant, ", ")));
}

} // namespace

GatordWords split_gatord_words(int argc, char** argv) {
    std::string letters = "+:";
    // gatord has no --set, so there this is short for --session-xml.
    std::vector<option> names{{"se", required_argument, nullptr, 's'}};
    for (const FlagSpelling& flag : flag_spellings) {
        if (flag.has_letter()) {
            letters += formatted("{:c}{}", flag.key, flag.value.empty() ? "" : ":");
        }
        if (!flag.name.empty()) {
            names.push_back(
                {flag.name.data(), flag.value.empty() ? no_argument : required_argument, nullptr, flag.key});
        }
    }
    names.push_back({});

    GatordWords words;
    for (int place = optind; place < argc; place = optind) {
        const int key = ::getopt_long(argc, argv, letters.c_str(), names.data(), nullptr);
        if (key == -1) {
            break;
        }
        if (key == '?') {
            throw unknown_flag(argv[place], optopt);
        }
        if (key == ':') {
            throw Error(formatted("{} needs a value: {}", spelling_of(optopt)->text(), spelling_of(optopt)->value));
        }
        const FlagSpelling& flag = *spelling_of(key);
        words.flags.push_back({key, flag.text(), flag.value.empty() ? "" : optarg});
        if (key == 'A') {
            if (optind == place) {
                throw unknown_flag("--app", key);
            }
            words.command.assign(argv + optind, argv + argc);
            return words;
        }
    }
    if (optind < argc) {
        throw Error(in_quotes(argv[optind]) + " is not a flag; a command to record follows --app");
    }
    return words;
}

std::string gatord_usage() {
    std::vector<std::vector<std::string>> rows;
    for (const FlagSpelling& flag : flag_spellings) {
        const std::string letter = flag.has_letter() ? formatted("-{:c}", flag.key) : "  ";
        rows.push_back({flag.name.empty() ? letter : formatted("{} --{} {}", letter, flag.name, flag.value),
                        std::string(flag.help)});
    }
    return "Usage: gatord [FLAG...] [--app COMMAND...]\n\n" + table_text(std::move(rows), "  ");
}

} // namespace gharial::core
