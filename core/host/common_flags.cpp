#include "core/host/common_flags.hpp"

#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/host/registry.hpp"
#include "core/input/text_file.hpp"
#include "core/input/words.hpp"

namespace gharial::core {
namespace {

std::string existing_directory(const std::string& path, std::string_view flag) {
    if (!names_in(path)) {
        throw system_failure(formatted("{} {}", flag, path), errno);
    }
    return real_path(path).value_or(path);
}

} // namespace

Environment load_environment(const PlaceFlags& places, const Session& session, std::shared_ptr<SystemCalls> calls) {
    Environment environment{
        .installation = Installation::of_this_program(),
        .root = places.root ? existing_directory(*places.root, "--root") : "",
        .board = load_board(places.board.value_or("/etc/gharial/board.yaml"), places.board.has_value()),
        .calls = std::move(calls),
    };
    if (environment.root == "/") {
        environment.root.clear();
    }
    auto& directories = environment.plugin_directories;
    for (const std::string& directory : places.plugin_directories) {
        directories.push_back(existing_directory(directory, "--plugin-dir"));
    }
    directories.insert(directories.end(), environment.board.plugin_directories.begin(),
                       environment.board.plugin_directories.end());
    for (const std::string& path : session.events_files) {
        environment.users_events.push_back({path, read_text_file(path)});
    }
    return environment;
}

void apply_set_flags(const std::vector<std::string>& settings, Session& session) {
    for (const std::string& setting : settings) {
        const std::size_t equals = setting.find('=');
        const std::size_t dot = setting.rfind('.', equals);
        if (equals == std::string::npos || dot == std::string::npos) {
            throw Error("--set must be PROVIDER.OPTION=VALUE, not " + in_quotes(setting));
        }
        ProviderSession& own = session.providers[lower_case(setting.substr(0, dot))];
        own.origin = {"--set"};
        own.options[lower_case(setting.substr(dot + 1, equals - dot - 1))] = {setting.substr(equals + 1), own.origin};
    }
}

} // namespace gharial::core
