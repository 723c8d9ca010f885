#include "core/config/board.hpp"

#include "core/base/text.hpp"
#include "core/config/address.hpp"
#include "core/config/values.hpp"
#include "core/config/yaml_field.hpp"
#include "core/input/text_file.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

namespace gharial::core {
namespace {

Isolation read_isolation(const YamlField& field) {
    const std::string word = lower_case(field.text());
    if (word != "host" && word != "process") {
        field.refuse("host or process");
    }
    return word == "host" ? Isolation::host : Isolation::process;
}

std::uint64_t read_buffer_size(const YamlField& field) {
    const std::uint64_t bytes = field.bytes_at_least(smallest_provider_buffer);
    if (bytes > std::uint64_t{1} << 30) {
        field.refuse("at most 1G");
    }
    return bytes;
}

void read_provider_rules(const YamlField& entry, ProviderRules& rules) {
    entry.read_keys({
        {"enabled",
         [&](const YamlField& field) {
             rules.enabled = field.as(parse_boolean);
             rules.origin = field.origin();
         }},
        {"isolation", [&](const YamlField& field) { rules.isolation = read_isolation(field); }},
        {"rate", [&](const YamlField& field) { rules.rate = field.as(parse_rate); }},
        {"buffer", [&](const YamlField& field) { rules.buffer_bytes = read_buffer_size(field); }},
        {"user",
         [&](const YamlField& field) {
             rules.user = {field.filled_text(), field.origin()};
         }},
        {"process_memory",
         [&](const YamlField& field) { rules.memory_bytes = field.bytes_at_least(std::uint64_t{1} << 20); }},
        {"restarts", [&](const YamlField& field) { rules.restarts = field.integer(0, 100); }},
        {"options", [&](const YamlField& field) { field.read_settings(rules.options); }},
    });
    if (rules.enabled) {
        rules.origin = entry.origin();
    }
}

std::vector<Setting> read_addresses(const YamlField& field) {
    std::vector<Setting> addresses;
    for (const YamlField& item : field.items()) {
        parse_address(item.filled_text(), item.origin());
        addresses.push_back({item.text(), item.origin()});
    }
    // Taken as unset, an empty list would open every interface.
    if (addresses.empty()) {
        field.refuse("at least one address");
    }
    return addresses;
}

double read_timeout(const YamlField& field) {
    const double seconds = field.as(parse_seconds);
    if (seconds < 1 || seconds > 86400) {
        field.refuse("a time from 1 s to 24 h");
    }
    return seconds;
}

void apply_board_file(const std::string& path, Board& board) {
    const YamlField root = YamlField::parse(read_text_file(path), path);
    root.read_keys({
        {"providers",
         [&](const YamlField& field) {
             for (const YamlField& entry : field.entries()) {
                 read_provider_rules(entry, board.providers[entry.key()]);
             }
         }},
        {"memory",
         [&](const YamlField& field) {
             board.memory_bytes = field.bytes_at_least(smallest_provider_buffer);
             board.memory_origin = field.origin();
         }},
        {"listen", [&](const YamlField& field) { board.listen = read_addresses(field); }},
        {"max_clients", [&](const YamlField& field) { board.max_clients = field.integer(1, 1000); }},
        {"client_timeout", [&](const YamlField& field) { board.client_timeout_seconds = read_timeout(field); }},
        {"plugin_directories",
         [&](const YamlField& field) {
             for (const YamlField& item : field.items()) {
                 board.plugin_directories.push_back(item.path_beside_file());
             }
         }},
    });
}

bool means_absent(const std::error_code& error) {
    return error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory;
}

std::vector<std::string> drop_in_files(const std::filesystem::path& folder) {
    std::vector<std::string> paths;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        // Hidden files are editors' locks and backups.
        const std::string name = lower_case(entry->path().filename().string());
        if (!name.starts_with('.') && (name.ends_with(".yaml") || name.ends_with(".yml"))) {
            paths.push_back(entry->path().string());
        }
    }
    if (error && !means_absent(error)) {
        throw Error({printable(folder.string())}, "cannot read the directory: " + error.message());
    }
    std::sort(paths.begin(), paths.end());
    return paths;
}

void remove_repeats(std::vector<std::string>& paths) {
    std::set<std::string> seen;
    std::erase_if(paths, [&](const std::string& path) { return !seen.insert(path).second; });
}

} // namespace

Board load_board(const std::string& path, bool must_exist) {
    Board board;
    std::error_code error;
    if (must_exist || std::filesystem::symlink_status(path, error).type() != std::filesystem::file_type::not_found) {
        apply_board_file(path, board);
    }
    for (const std::string& drop_in : drop_in_files(std::filesystem::path(path).parent_path() / "board.d")) {
        apply_board_file(drop_in, board);
    }
    remove_repeats(board.plugin_directories);
    return board;
}

} // namespace gharial::core
