// Where tables come from. They are the agent's own files, not the machine's, so --root does not apply.

#include <gharial/files.hpp>
#include <gharial/installation/tables.hpp>
#include <gharial/pmu/built_in.hpp>
#include <gharial/pmu/encoding.hpp>
#include <gharial/pmu/names.hpp>
#include <gharial/pmu/tables.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace gharial::pmu {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

struct BuiltInTable {
    std::string_view path;
    std::string_view text;
};

constexpr BuiltInTable built_in_tables[] = {
#include <built_in_tables.inc>
};

std::string_view folder_of(Family family) {
    switch (family) {
    case Family::arm: return "events/arm/";
    case Family::generic: return "events/generic/";
    case Family::uncore: break;
    }
    return "events/uncore/";
}

std::vector<fs::path> tables_in(const fs::path& directory, std::error_code& error) {
    std::vector<fs::path> files;
    for (fs::directory_iterator entry(directory, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const std::string name = lower(entry->path().filename().string());
        if (name.ends_with(".xml") && !name.starts_with('.')) {
            files.push_back(entry->path());
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

std::vector<fs::path> dropped_in_files(const Host& host, const std::string& chosen) {
    std::vector<std::string> directories = installation::table_folders();
    if (!chosen.empty()) {
        directories.emplace_back(chosen);
    }
    std::vector<fs::path> files;
    for (const std::string& directory : directories) {
        std::error_code error;
        const std::vector<fs::path> found = tables_in(directory, error);
        files.insert(files.end(), found.begin(), found.end());
        if (error && (directory == chosen || error != std::errc::no_such_file_or_directory)) {
            host.warn("cannot read the PMU tables in " + directory + ": " + error.message());
        }
    }
    return files;
}

std::string bytes_of(const fs::path& file) {
    constexpr std::uintmax_t largest = 1 << 20;
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error) {
        throw Error(file.string() + ": " +
                    (error == std::errc::not_supported ? "it is not a plain file" : error.message()));
    }
    if (size > largest) {
        throw Error(file.string() + ": it is larger than the limit of 1 MiB");
    }
    std::string bytes(size, '\0');
    if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
        throw Error(file.string() + ": " + error_text(errno));
    }
    return bytes;
}

} // namespace

Tables load_built_in_tables(Family family) {
    Tables tables;
    for (const BuiltInTable& table : built_in_tables) {
        if (table.path.starts_with(folder_of(family))) {
            tables.add(table.text, std::string(table.path));
        }
    }
    return tables;
}

Tables load_tables(const Host& host, Family family, const UsersTables& users) {
    const std::vector<fs::path> files = dropped_in_files(host, users.directory);
    Tables tables;
    for (const BuiltInTable& table : built_in_tables) {
        // A dropped-in file may build on any of them.
        if (!files.empty() || !users.pmus_xml.empty() || table.path.starts_with(folder_of(family))) {
            tables.add(table.text, std::string(table.path));
        }
    }
    for (const fs::path& file : files) {
        try {
            tables.add(bytes_of(file), file.string());
        } catch (const Error& error) {
            host.warn(std::string(error.what()) + " (this table is left out)");
        }
    }
    if (!users.pmus_xml.empty()) {
        for (const std::string& warning : tables.add_gatord_pmus(bytes_of(users.pmus_xml), users.pmus_xml)) {
            // They are about cores, so the uncore provider need not repeat them.
            family == Family::uncore ? host.debug(warning) : host.warn(warning);
        }
    }
    return tables;
}

UsersTables chosen_tables(const Host& host) {
    return {std::string(host.option(tables_option.name)), std::string(host.option(pmus_xml_option.name))};
}

} // namespace gharial::pmu
