// Where tables come from. They are the agent's own files, not the machine's, so --root does not apply.

#include "plugins/mali/tables.hpp"

#include <gharial/files.hpp>
#include <gharial/installation/tables.hpp>

#include <dirent.h>

#include <algorithm>

namespace gharial::mali {
namespace {

struct EmbeddedTable {
    const char* path;
    const char* text;
};

constexpr EmbeddedTable embedded_tables[] = {
#include <mali_tables.inc>
};

std::vector<std::string> table_paths(const Host& host, const std::string& directory, bool must_exist) {
    std::vector<std::string> paths;
    DIR* listing = ::opendir(directory.c_str());
    if (listing == nullptr) {
        if (const int error = errno; must_exist || error != ENOENT) {
            host.warn("cannot read the Mali tables in " + directory + ": " + error_text(error));
        }
        return paths;
    }
    while (const dirent* entry = ::readdir(listing)) {
        if (const std::string_view name = entry->d_name; name.ends_with(".mali") && !name.starts_with('.')) {
            paths.push_back(directory + "/" + entry->d_name);
        }
    }
    ::closedir(listing);
    std::sort(paths.begin(), paths.end());
    return paths;
}

std::string table_text(const Host& host, const std::string& path) {
    constexpr std::size_t largest = 1 << 20;
    const int fd = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    std::string text;
    if (const int error = File(host, fd < 0 ? -errno : fd).read_all(text, largest + 1)) {
        throw std::runtime_error(path + ": " + error_text(error));
    }
    if (text.size() > largest) {
        throw std::runtime_error(path + ": it is larger than the limit of 1 MiB");
    }
    return text;
}

void add_tables_in(const Host& host, const std::string& directory, bool must_exist, Tables& tables) {
    for (const std::string& path : table_paths(host, directory, must_exist)) {
        try {
            Tables extended = tables;
            extended.add(table_text(host, path), path);
            tables = std::move(extended);
        } catch (const std::runtime_error& error) {
            host.warn(std::string(error.what()) + " (this table is left out)");
        }
    }
}

} // namespace

Tables load_tables(const Host& host, const std::string& directory) {
    Tables tables;
    for (const EmbeddedTable& table : embedded_tables) {
        tables.add(table.text, table.path);
    }
    for (const std::string& folder : installation::table_folders()) {
        add_tables_in(host, folder, false, tables);
    }
    if (!directory.empty()) {
        add_tables_in(host, directory, true, tables);
    }
    return tables;
}

} // namespace gharial::mali
