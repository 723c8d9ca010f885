#include "core/cli/serve.hpp"

#include "core/base/format.hpp"
#include "core/base/usage_error.hpp"
#include "core/input/words.hpp"
#include "core/serve/server.hpp"
#include "core/wire/sockets.hpp"

#include <gharial/parse.hpp>

#include <grp.h>
#include <pwd.h>

namespace gharial::core {
namespace {

/// A name, or a number.
template <typename Entry, typename Id>
Id find_id(const std::string& name, Entry* (*look_up)(const char*), Id Entry::*id, std::string_view kind) {
    if (const Entry* entry = look_up(name.c_str())) {
        return entry->*id;
    }
    const auto number = to_unsigned(name);
    if (!number || *number >= UINT32_MAX) {
        throw Error(formatted("--allow-{0}: there is no {0} {1}", kind, in_quotes(name)));
    }
    return static_cast<Id>(*number);
}

ServePolicy make_policy(const Session& session, const Arguments& arguments) {
    ServePolicy policy{.session = session, .allows_command = arguments.allow_command};
    for (const std::string& name : arguments.allowed_users) {
        policy.users.push_back(find_id(name, ::getpwnam, &passwd::pw_uid, "user"));
    }
    for (const std::string& name : arguments.allowed_groups) {
        policy.groups.push_back(find_id(name, ::getgrnam, &group::gr_gid, "group"));
    }
    return policy;
}

void open_listeners(Listeners& listeners, const Arguments& arguments) {
    listeners.take_activated();
    try {
        for (const std::string& text : arguments.listen) {
            listeners.listen_on(from_command_line([&] { return parse_address(text, {"--listen"}); }));
        }
        if (listeners.streams().empty()) {
            listeners.listen_on(wire::usual_socket());
        }
    } catch (const wire::NoSuchSockets& error) {
        throw Error(formatted("{}. Sockets of that kind are not allowed here: use a Unix socket (--listen PATH or "
                              "@NAME), `gharial record --ssh` or `--adb`, or record to a file with `gharial record`",
                              error.what()));
    }
    if (arguments.discovery) {
        listeners.answer_searches();
        if (listeners.beacons().empty()) {
            throw UsageError("--discovery needs a TCP address; add --listen :PORT");
        }
    }
}

} // namespace

int run_serve(const Environment& environment, const Session& session, const Arguments& arguments, Console& console) {
    const ServePolicy policy = make_policy(session, arguments);
    Signals signals;
    const ServerParts parts{environment, policy, signals, console};
    if (arguments.stdio) {
        if (!arguments.listen.empty() || arguments.discovery) {
            throw UsageError("--stdio opens no socket, so it cannot go with --listen or --discovery");
        }
        return serve_standard_streams(parts) ? 0 : 1;
    }
    Listeners listeners;
    open_listeners(listeners, arguments);
    check_providers_load(parts);
    listeners.announce(console, policy.allows_command);
    run_server(parts, listeners);
    return 0;
}

} // namespace gharial::core
