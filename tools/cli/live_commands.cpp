// `top` and `metrics`. The flags that they share with `record` are handed to its parser, so they mean the same.

#include "core/config/values.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/shared_options.hpp"
#include "tools/live/metrics.hpp"
#include "tools/live/top.hpp"

#include <CLI/CLI.hpp>

namespace gharial::tools {
namespace {

class RecordFlags {
public:
    explicit RecordFlags(CLI::App& verb) : verb_(verb) { verb.get_formatter()->column_width(36); }

    void add(const std::string& names, const char* value_name, const char* help) {
        const auto take = [this, flag = long_name(names)](const CLI::results_t& values) {
            for (const std::string& value : values) {
                append({flag, value});
            }
            return true;
        };
        verb_.add_option(names, take, help)
            ->type_name(value_name)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }

    void add_switch(const std::string& names, const char* help) {
        verb_.add_flag_callback(
            names, [this, flag = long_name(names)] { append({flag}); }, help);
    }

    void append(const std::vector<std::string>& words) { words_.insert(words_.end(), words.begin(), words.end()); }

    core::Arguments parse() {
        std::vector<char*> pointers;
        pointers.reserve(words_.size());
        for (std::string& word : words_) {
            pointers.push_back(word.data());
        }
        return core::parse_arguments(static_cast<int>(pointers.size()), pointers.data()).value_or(core::Arguments{});
    }

private:
    static std::string long_name(const std::string& names) { return names.substr(names.find(',') + 1); }

    CLI::App& verb_;
    std::vector<std::string> words_{"gharial", "record"};
};

void add_counter_flags(RecordFlags& flags) {
    flags.add("-p,--pid", "PID,...", "Only these processes, with their threads and children");
    flags.add("--cgroup", "PATH", "Only one control group");
    flags.add("-C,--counters", "COUNTER,...", "Names or globs, in place of the default set");
    flags.add_switch("--per-thread", "Count CPU events for each thread");
    flags.add("--poll-rate", "HZ", "Reads a second of polled counters (10)");
    flags.add("--session", "FILE", "What to measure: YAML, session.xml or configuration.xml");
}

void add_agent_flags(RecordFlags& flags) {
    flags.add("--remote", "HOST:PORT", "Use the `gharial serve` or gatord there; also @NAME or a path");
    flags.add("--ssh", "HOST", "Copy the agent there, and use it through ssh");
    flags.add("--ssh-option", "OPTION", "Given to ssh after -o, such as Port=2222");
    flags.add("--agent", "FILE", "The static agent to copy, in place of the installed one");
    flags.add("--board", "FILE", "What the machine allows (/etc/gharial/board.yaml)");
    flags.add("--plugin-dir", "DIR", "Look for providers here too");
    flags.add("-E,--events-xml", "FILE", "More counters, as events XML");
    flags.add("--set", "PROVIDER.OPTION=VALUE", "Set an option; `gharial doctor -v` lists them");
    flags.add("--root", "DIR", "Read /proc, /sys and /dev under this directory");
    flags.add_switch("-v,--verbose", "Say more");
}

template <typename Count>
void add_count(CLI::App& verb, const std::string& names, Count& count, const char* help) {
    const auto take = [&count, flag = names.substr(names.find(',') + 1)](const std::string& text) {
        try {
            count = core::parse_integer(text, 0, INT32_MAX, "it", {flag});
        } catch (const core::Error& error) {
            throw CLI::ValidationError(error.what());
        }
    };
    verb.add_option_function<std::string>(names, take, help)->option_text("N");
}

void add_view_options(CLI::App& verb, TopOptions& options) {
    const auto take_interval = [&options](double seconds) {
        if (!(seconds >= 0.1 && seconds <= 3600)) {
            throw CLI::ValidationError("--interval must be from 0.1 to 3600 seconds");
        }
        options.interval_seconds = seconds;
    };
    verb.add_option_function<double>("-d,--interval", take_interval, "Time between refreshes (1)")
        ->option_text("SECONDS");
    add_count(verb, "-n,--iterations", options.iterations, "End after this many refreshes");
    verb.add_flag("-b,--batch", options.batch, "Print each refresh as plain text");
    add_count(verb, "--top", options.batch_functions, "Functions in plain text (20); 0 for all");
    verb.add_flag("--instances", options.instances, "Also show each CPU, device and task");
    verb.add_option("--filter", options.filter, "Only names that contain this")->option_text("TEXT");
}

} // namespace

int run_top(int argc, char** argv) {
    CLI::App app("Watch counters and hot functions, live", "gharial top");
    TopOptions options;
    RecordFlags flags(app);
    add_view_options(app, options);
    flags.add_switch("-a,--system-wide", "Every process; the default with no other target");
    add_counter_flags(flags);
    flags.add("-t,--duration", "SECONDS", "End after this long");
    flags.add("-F,--sample-rate", "HZ", "Call-stack samples a second (1009); 0 for none");
    flags.add("--call-graph", "METHOD", "How stacks are taken: fp, dwarf or none");
    flags.add("--kernel", "auto|yes|no", "Whether samples include the kernel");
    flags.add("--user", "USER", "Run the command as this user");
    flags.add("--working-directory", "DIR", "Run the command there");
    add_symbol_options(app, options.symbols);
    app.remove_option(app.get_option("--no-inline")); // only symbols are shown
    add_agent_flags(flags);
    flags.add("--adb", "PACKAGE", "Copy the agent to an Android device, and watch this package");
    flags.add("--serial", "DEVICE", "Which Android device, if there are several");
    flags.add("--activity", "NAME", "With --adb: the activity to start, in place of the main one");
    flags.add("--activity-args", "TEXT", "With --adb: more arguments for `am start`");
    std::vector<std::string> command;
    app.add_option("command", command, "The program to run and watch, after --")->type_name("");
    app.positionals_at_end();

    // The command's words are taken as they are, whatever the parser would make of them.
    char** const end = argv + argc;
    char** const separator = std::find(argv, end, std::string_view("--"));
    if (!parse_command(app, static_cast<int>(separator - argv), argv)) {
        return 0;
    }
    if (!command.empty()) {
        command.insert(command.begin(), "--");
    }
    command.insert(command.end(), separator, end);
    flags.append(command);
    options.batch_width = output_width(options.batch_width);
    show_top(flags.parse(), options);
    return 0;
}

int run_metrics(int argc, char** argv) {
    CLI::App app("Serve counters to Prometheus", "gharial metrics");
    MetricsOptions options;
    RecordFlags flags(app);
    app.add_option("--listen", options.listen, "Serve /metrics there; may be repeated")
        ->option_text("HOST:PORT")
        ->allow_extra_args(false)
        ->required();
    add_count(app, "--max-tasks", options.most_tasks, "Most processes and threads that have series (1000)");
    add_counter_flags(flags);
    add_agent_flags(flags);
    if (parse_command(app, argc, argv)) {
        flags.append({"-F", "0"});
        serve_metrics(flags.parse(), options);
    }
    return 0;
}

} // namespace gharial::tools
