#include "tools/plugin/new_project.hpp"

#include "core/base/console.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/base/unique_fd.hpp"
#include "core/host/discovery.hpp"
#include "core/input/text_file.hpp"
#include "core/input/words.hpp"
#include "tools/cli/commands.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <map>

namespace gharial::tools::plugin {
namespace {

using ProjectFiles = std::map<std::string, std::string>; ///< names and texts

constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// It goes unquoted into CMake, C and XML, and starts the names of counters.
void check_plugin_name(const std::string& name) {
    constexpr std::size_t longest = 64;
    if (name.find_first_of(letters) != 0 || name.size() > longest ||
        name.find_first_not_of(std::string(letters) + "0123456789_-") != std::string::npos) {
        throw UsageError(core::formatted("{} cannot name a plugin: start with a letter, and use at most {} letters, "
                                         "digits, _ and -",
                                         core::in_quotes(name), longest));
    }
}

std::string replaced(std::string text, std::string_view mark, std::string_view value) {
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += value.size()) {
        text.replace(at, mark.size(), value);
    }
    return text;
}

std::string for_cmake_quotes(std::string text) {
    for (const std::string special : {"\\", "\"", "$"}) {
        text = replaced(std::move(text), special, std::string("\\").append(special));
    }
    return text;
}

std::string shell_word(const std::string& text) {
    const bool is_plain = text.find_first_not_of(std::string(letters) + "0123456789_-./") == std::string::npos;
    return is_plain ? text : "'" + replaced(text, "'", "'\\''") + "'";
}

ProjectFiles filled_template(const std::string& name, Language language) {
    const std::string prefix = core::parent_of(core::Installation::of_this_program().bin_directory);
    ProjectFiles files;
    for (const char* part : {"common", language == Language::c ? "c" : "cpp"}) {
        const std::string folder = core::formatted("{}/share/gharial/sdk/template/{}", prefix, part);
        const auto names = core::names_in(folder);
        if (!names) {
            throw core::system_failure(
                "the SDK is not installed beside this gharial (its package is gharial-sdk): " + folder, errno);
        }
        for (const std::string& file : *names) {
            std::string text = replaced(core::read_text_file(core::formatted("{}/{}", folder, file)), "@name@", name);
            text = replaced(std::move(text), "@version@", GHARIAL_VERSION);
            files[file] = replaced(std::move(text), "@prefix@", for_cmake_quotes(prefix));
        }
    }
    return files;
}

void write_files(const std::string& folder, const ProjectFiles& files) {
    const bool is_new = ::mkdir(folder.c_str(), 0777) == 0;
    if (!is_new && errno != EEXIST) {
        throw core::system_failure("cannot make " + folder, errno);
    }
    if (const auto present = core::names_in(folder); !present || !present->empty()) {
        throw core::Error(folder + " exists, and is not an empty folder; choose another name");
    }
    std::vector<std::string> made;
    for (const auto& [name, text] : files) {
        const std::string path = core::formatted("{}/{}", folder, name);
        const core::UniqueFd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        const int error = file ? core::write_all(file.get(), text) : errno;
        if (file) {
            made.push_back(path);
        }
        if (error != 0) {
            for (const std::string& part : made) {
                ::unlink(part.c_str());
            }
            if (is_new) {
                ::rmdir(folder.c_str());
            }
            throw core::system_failure("cannot write " + path, error);
        }
    }
}

} // namespace

void write_project(std::string folder, Language language) {
    folder.erase(folder.find_last_not_of('/') + 1);
    const std::string name = folder.substr(folder.rfind('/') + 1);
    check_plugin_name(name);
    write_files(folder, filled_template(name, language));

    const std::string source = shell_word(folder);
    const std::string build = shell_word(folder + "/build");
    core::Console console;
    console.say(core::formatted("wrote {}. To build it and see its counters:", folder));
    core::print_result(core::formatted("cmake -S {} -B {}\ncmake --build {} --target show\n", core::printable(source),
                                       core::printable(build), core::printable(build)));
}

} // namespace gharial::tools::plugin
