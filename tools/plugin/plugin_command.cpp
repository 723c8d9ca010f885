#include "core/base/console.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/words.hpp"
#include "tools/cli/commands.hpp"
#include "tools/plugin/check.hpp"
#include "tools/plugin/new_project.hpp"

#include <getopt.h>

#include <functional>

namespace gharial::tools::plugin {
namespace {

constexpr std::string_view plugin_help = R"(Start a plugin, or test one
Usage: gharial plugin SUBCOMMAND

Options:
  -h,--help                         Print this help message and exit

Subcommands:
  new                               Write a project that builds, and shows a counter, as it stands
  check                             Test a plugin against the ABI's contract, and say how to fix each fault
)";

constexpr std::string_view new_help = R"(Write a project that builds, and shows a counter, as it stands
Usage: gharial plugin new [OPTIONS] NAME

Positionals:
  NAME                              The folder to make; its last part names the plugin

Options:
  -h,--help                         Print this help message and exit
  --language c|c++                  The plugin's language (c++)
)";

constexpr std::string_view check_help = R"(Test a plugin against the ABI's contract, and say how to fix each fault
Usage: gharial plugin check [OPTIONS] FILE.so

Positionals:
  FILE.so                           The plugin, which is run as you

Options:
  -h,--help                         Print this help message and exit
  --json                            Write JSON
  --no-run                          Only read the file, as for another architecture's
  --floor VERSION                   The newest symbol version allowed, such as GLIBC_2.31; may be repeated
  --set OPTION=VALUE                Set one of the plugin's options; may be repeated
  --root DIR                        Read /proc, /sys and /dev under this directory
)";

struct Flag {
    const char* name;
    int argument; ///< no_argument or required_argument
    std::function<void(const std::string&)> take;
};

/// The one word that is not a flag; nothing if help was asked for, and given.
std::optional<std::string> parse_flags(int argc, char** argv, const std::vector<Flag>& flags, std::string_view help,
                                       std::string_view wanted) {
    const std::string see = core::formatted("; see gharial plugin {} --help", argv[0]);
    std::vector<option> table;
    table.reserve(flags.size() + 2);
    for (const Flag& flag : flags) {
        table.push_back({flag.name, flag.argument, nullptr, 0});
    }
    table.push_back({"help", no_argument, nullptr, 'h'});
    table.emplace_back();
    for (int index = 0, found = 0; (found = ::getopt_long(argc, argv, ":h", table.data(), &index)) != -1;) {
        if (found == 'h') {
            core::print_result(help);
            return std::nullopt;
        }
        if (found != 0) {
            const std::string word =
                optopt != 0 && optopt != 'h' ? std::string{'-', static_cast<char>(optopt)} : argv[optind - 1];
            throw UsageError(core::in_quotes(word) + (found == ':' ? " needs a value" : " is not a flag here") + see);
        }
        flags[index].take(optarg != nullptr ? optarg : "");
    }
    if (argc - optind != 1) {
        throw UsageError(core::formatted("give one {}{}", wanted, see));
    }
    return argv[optind];
}

int run_new(int argc, char** argv) {
    Language language = Language::cpp;
    const auto take_language = [&language](const std::string& text) {
        const std::string name = core::lower_case(text);
        if (name != "c" && name != "c++" && name != "cpp") {
            throw UsageError("--language must be c or c++, not " + core::in_quotes(text));
        }
        language = name == "c" ? Language::c : Language::cpp;
    };
    if (const auto folder =
            parse_flags(argc, argv, {{"language", required_argument, take_language}}, new_help, "NAME")) {
        write_project(*folder, language);
    }
    return 0;
}

int run_check(int argc, char** argv) {
    CheckOptions options;
    bool json = false;
    const auto take_setting = [&options](const std::string& text) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos) {
            throw UsageError("--set takes OPTION=VALUE, not " + core::in_quotes(text));
        }
        options.settings[core::lower_case(text.substr(0, equals))] = {text.substr(equals + 1), {"--set"}};
    };
    const auto take_root = [&options](const std::string& text) {
        const auto root = core::names_in(text) ? core::real_path(text) : std::nullopt;
        if (!root) {
            throw core::system_failure("--root: cannot read " + text, errno);
        }
        options.root = *root == "/" ? "" : *root;
    };
    const std::vector<Flag> flags{
        {"json", no_argument, [&json](const std::string& /*none*/) { json = true; }},
        {"no-run", no_argument, [&options](const std::string& /*none*/) { options.may_run = false; }},
        {"floor", required_argument, [&options](const std::string& text) { options.floor.set(text); }},
        {"set", required_argument, take_setting},
        {"root", required_argument, take_root},
    };
    const auto file = parse_flags(argc, argv, flags, check_help, "FILE.so");
    if (!file) {
        return 0;
    }
    const Findings findings = check_plugin(*file, options);
    core::print_result(json ? findings.json() : findings.text());
    return findings.count(Finding::Result::failed) == 0 ? 0 : 1;
}

} // namespace
} // namespace gharial::tools::plugin

int gharial::tools::run_plugin(int argc, char** argv) {
    const std::string_view word = argc > 2 ? argv[2] : "";
    if (word == "new") {
        return plugin::run_new(argc - 2, argv + 2);
    }
    if (word == "check") {
        return plugin::run_check(argc - 2, argv + 2);
    }
    if (word == "--help" || word == "-h") {
        core::print_result(plugin::plugin_help);
        return 0;
    }
    throw UsageError("give `plugin new NAME` or `plugin check FILE.so`; see gharial plugin --help");
}
