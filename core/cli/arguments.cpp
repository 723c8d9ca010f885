#include "core/cli/arguments.hpp"

#include "core/base/console.hpp"
#include "core/base/format.hpp"
#include "core/base/usage_error.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace gharial::core {
namespace {

void add_text(CLI::App& verb, const char* names, const char* value_name, Arguments::Text& text, const char* help) {
    verb.add_option(
            names, [&text](const CLI::results_t& values) { return (text = values.back()).has_value(); }, help)
        ->type_name(value_name)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

/// It may be given many times.
void add_texts(CLI::App& verb, const char* names, const char* value_name, Arguments::Texts& texts, const char* help) {
    verb.add_option(
            names, [&texts](const CLI::results_t& values) { return !(texts = values).empty(); }, help)
        ->type_name(value_name)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void add_switch(CLI::App& verb, const char* names, bool& value, const char* help) {
    verb.add_flag_callback(
        names, [&value] { value = true; }, help);
}

void add_common(CLI::App& verb, Arguments& to) {
    add_text(verb, "--board", "FILE", to.board, "What this machine allows (/etc/gharial/board.yaml)");
    add_texts(verb, "--plugin-dir", "DIR", to.plugin_directories, "Look for providers here too");
    add_texts(verb, "-E,--events-xml", "FILE", to.events_files, "More counters, as events XML");
    add_texts(verb, "--set", "PROVIDER.OPTION=VALUE", to.settings, "Set an option; `gharial doctor -v` lists them");
    add_text(verb, "--root", "DIR", to.root, "Read /proc, /sys and /dev under this directory");
    add_switch(verb, "-v,--verbose", to.verbose, "Say more");
}

void add_other_machines(CLI::App& verb, Arguments& to) {
    add_text(verb, "--remote", "HOST:PORT", to.remote, "Use the `gharial serve` or gatord there; also @NAME or a path");
    add_text(verb, "--ssh", "HOST", to.ssh, "Copy the agent there, and use it through ssh");
    add_texts(verb, "--ssh-option", "OPTION", to.ssh_options, "Given to ssh after -o, such as Port=2222");
    add_text(verb, "--adb", "PACKAGE", to.adb, "Copy the agent to an Android device, and profile this package");
    add_text(verb, "--serial", "DEVICE", to.serial, "Which Android device, if there are several");
    add_text(verb, "--agent", "FILE", to.agent, "The static agent to copy, in place of the installed one");
}

void add_serve(CLI::App& verb, Arguments& to) {
    add_texts(verb, "--listen", "HOST:PORT", to.listen, "Or @NAME, or a path (/run/gharial/serve.sock)");
    add_switch(verb, "--allow-command", to.allow_command, "Let clients run commands");
    add_texts(verb, "--allow-user", "USER", to.allowed_users, "Let this user in through a Unix socket");
    add_texts(verb, "--allow-group", "GROUP", to.allowed_groups, "Let this group in through a Unix socket");
    add_switch(verb, "--discovery", to.discovery, "Answer Streamline's search for targets, on UDP port 30003");
    add_switch(verb, "--stdio", to.stdio, "Serve one client on standard input and output");
}

void add_record(CLI::App& verb, Arguments& to) {
    add_text(verb, "-o,--output", "X.apc", to.output, "The capture to write (gharial.apc)");
    add_switch(verb, "-f,--force", to.force, "Replace an existing capture");
    add_switch(verb, "-z,--compress", to.compress, "Store the data as zstd");
    add_switch(verb, "-a,--system-wide", to.system_wide, "Record every process; the default with no other target");
    add_texts(verb, "-p,--pid", "PID,...", to.pids, "Record running processes, with their threads and children");
    add_text(verb, "--cgroup", "PATH", to.cgroup, "Record one control group");
    add_text(verb, "-t,--duration", "SECONDS", to.duration, "End after this long");
    add_text(verb, "-F,--sample-rate", "HZ", to.sample_rate, "Call-stack samples a second (1009); 0 for none");
    add_text(verb, "--call-graph", "METHOD", to.call_graph, "How stacks are taken: fp, dwarf or none");
    add_switch(verb, "--off-cpu", to.off_cpu, "Also record where and why threads wait");
    add_text(verb, "--kernel", "auto|yes|no", to.kernel, "Whether samples include the kernel");
    add_texts(verb, "-C,--counters", "COUNTER,...", to.counters,
              "Names or globs, in place of the default set; NAME/N samples every N events");
    add_switch(verb, "--per-thread", to.per_thread, "Count CPU events for each thread");
    add_texts(verb, "-e,--events", "GROUP/EVENT,...", to.events, "Kernel events");
    add_text(verb, "--poll-rate", "HZ", to.poll_rate, "Reads a second of polled counters (10)");
    add_texts(verb, "--session", "FILE", to.sessions, "What to record: YAML, session.xml or configuration.xml");
    add_text(verb, "--user", "USER", to.user, "Run the command as this user");
    add_text(verb, "--working-directory", "DIR", to.working_directory, "Run the command there");
    add_text(verb, "--buffer-mode", "MODE", to.buffer_mode, "streaming, small, normal, large or flight");
    add_text(verb, "--flight", "SECONDS", to.flight_window, "Keep only this long, and dump it on SIGUSR1 or a trigger");
    add_texts(verb, "--trigger", "'COUNTER>N'", to.triggers,
              "Dump when a counter goes above (>) or below (<) N, or a span outlasts a time: 'span:NAME>20ms'");
    add_text(verb, "--flight-after", "SECONDS", to.flight_after, "Time from a trigger to its dump (0)");
    add_text(verb, "--flight-memory", "SIZE", to.flight_memory, "Most that the flight recorder holds (64M)");
    add_text(verb, "--max-dumps", "N", to.max_dumps, "Most dumps to write (100)");
    add_text(verb, "--rotate", "SECONDS", to.rotate, "Write X-000001.apc, X-000002.apc and so on, each this long");
    add_text(verb, "--disk-cap", "SIZE", to.disk_cap, "With --rotate: remove the oldest to stay within this (1G)");
    add_text(verb, "--activity", "NAME", to.activity, "With --adb: the activity to start, in place of the main one");
    add_text(verb, "--activity-args", "TEXT", to.activity_arguments, "With --adb: more arguments for `am start`");
    verb.add_option("command", to.command, "The program to run and record, after --")->type_name("");
    verb.positionals_at_end();
}

void check_other_machines(const Arguments& given) {
    if ((given.remote && (given.ssh || given.adb)) || (given.ssh && given.adb)) {
        throw UsageError("give only one of --remote, --ssh and --adb");
    }
    if (!given.ssh && !given.ssh_options.empty()) {
        throw UsageError("--ssh-option needs --ssh");
    }
    if (!given.adb && (given.serial || given.activity || given.activity_arguments)) {
        throw UsageError("--serial, --activity and --activity-args need --adb");
    }
    if (!given.ssh && !given.adb && given.agent) {
        throw UsageError("--agent needs --ssh or --adb");
    }
}

} // namespace

bool is_agent_word(std::string_view word) {
    return word == "record" || word == "list" || word == "doctor" || word == "serve" || word == "help" ||
           word.starts_with('-');
}

std::optional<Arguments> parse_arguments(int argc, char** argv) {
    Arguments arguments;
    CLI::App app("A profiling agent for Linux boards.", "gharial");
    app.get_formatter()->column_width(36);
    app.set_version_flag("--version", "gharial " GHARIAL_VERSION);
    app.require_subcommand(0, 1);

    CLI::App& record = *app.add_subcommand("record", "Record a command, running processes or the whole system");
    CLI::App& list = *app.add_subcommand("list", "Show the counters that this machine offers");
    CLI::App& doctor = *app.add_subcommand("doctor", "Try what profiling needs, and say how to fix what fails");
    CLI::App& serve = *app.add_subcommand("serve", "Record for clients: `gharial record --remote`, or Streamline");
    // Only for the help: gharial-tools has these.
    app.add_subcommand("report", "Show where a capture's time went");
    app.add_subcommand("export", "Write a capture for Perfetto, pprof, a flame graph or a spreadsheet");
    app.add_subcommand("diff", "Compare two captures, with thresholds for CI");
    app.add_subcommand("top", "Watch counters and hot functions, live");
    app.add_subcommand("metrics", "Serve counters to Prometheus");
    app.add_subcommand("plugin", "Start a new provider, or check one");
    app.add_subcommand("import", "Make a capture from a dump of barman, the bare-metal agent");
    app.add_subcommand("barman-config", "Make barman's configuration header from barman.xml");
    add_serve(serve, arguments);
    add_record(record, arguments);
    list.add_option("pattern", arguments.patterns, "Only counters that these globs match")->type_name("");
    for (CLI::App* verb : {&list, &doctor}) {
        add_switch(*verb, "--json", arguments.json, "Write JSON");
    }
    for (CLI::App* verb : {&record, &list, &doctor}) {
        add_other_machines(*verb, arguments);
    }
    for (CLI::App* verb : {&record, &list, &doctor, &serve}) {
        add_common(*verb, arguments);
    }

    // The command's words are taken as they are, whatever the parser would make of them.
    char** const end = argv + argc;
    char** const separator = std::find(argv, end, std::string_view("--"));
    const bool has_command = argc > 1 && argv[1] == std::string_view("record") && separator != end;
    try {
        if (argc < 2 || argv[1] == std::string_view("help")) {
            throw CLI::CallForHelp();
        }
        app.parse(has_command ? static_cast<int>(separator - argv) : argc, argv);
    } catch (const CLI::CallForHelp&) {
        print_result(app.help());
        return std::nullopt;
    } catch (const CLI::CallForVersion& version) {
        print_result(formatted("{}\n", version.what()));
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        const auto verbs = app.get_subcommands();
        throw UsageError(
            formatted("{}; see `gharial {}--help`", error.what(), verbs.empty() ? "" : verbs[0]->get_name() + " "));
    }
    if (has_command) {
        arguments.command.insert(arguments.command.end(), arguments.command.empty() ? separator + 1 : separator, end);
        if (arguments.command.empty()) {
            throw UsageError("no command follows --");
        }
    }
    if (!record && !list && !doctor && !serve) {
        throw UsageError("give a command first; see `gharial --help`");
    }
    using Verb = Arguments::Verb;
    arguments.verb = list ? Verb::list : doctor ? Verb::doctor : serve ? Verb::serve : Verb::record;
    check_other_machines(arguments);
    return arguments;
}

} // namespace gharial::core
