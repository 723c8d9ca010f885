#include "core/gatord/daemon.hpp"

#include "core/base/format.hpp"
#include "core/gatord/conflicts.hpp"
#include "core/gatord/permission.hpp"
#include "core/gatord/sessions.hpp"
#include "core/record/android.hpp"
#include "core/serve/server.hpp"
#include "core/wire/sockets.hpp"

namespace gharial::core {
namespace {

std::vector<Address> addresses_to_listen_on(const GatordFlags& flags, const Board& board) {
    std::vector<Address> addresses;
    for (const Setting& setting : board.listen) {
        addresses.push_back(parse_address(setting.value, setting.origin));
    }
    if (addresses.empty()) {
        addresses = {{}, {Address::Kind::abstract, "streamline-data"}};
    }
    const auto is_tcp = [](const Address& address) { return address.kind == Address::Kind::tcp; };
    if (flags.port && std::none_of(addresses.begin(), addresses.end(), is_tcp)) {
        throw Error(board.listen.front().origin, "`listen` allows no TCP address, so --port cannot be obeyed");
    }
    if (!flags.has_tcp && std::all_of(addresses.begin(), addresses.end(), is_tcp)) {
        throw Error(board.listen.front().origin, "`listen` allows no Unix socket, so --port uds cannot be obeyed");
    }
    std::vector<Address> chosen;
    std::set<std::string> seen; // two that differed only in their ports are now one
    for (Address& address : addresses) {
        address.port = flags.port.value_or(address.port);
        if ((flags.has_tcp || !is_tcp(address)) && seen.insert(address.text()).second) {
            chosen.push_back(address);
        }
    }
    return chosen;
}

void open_gatords_sockets(Listeners& listeners, const std::vector<Address>& addresses, Console& console) {
    std::string refusal;
    for (const Address& address : addresses) {
        try {
            listeners.listen_on(address);
        } catch (const wire::NoSuchSockets& error) {
            refusal = error.what();
        }
    }
    if (listeners.streams().empty()) {
        throw Error(refusal + ". Such sockets are not allowed here: record to a file with --output");
    }
    if (!refusal.empty()) {
        console.warn(formatted("{}. Such sockets are not allowed here: connect to {}, as `adb forward` can, or record "
                               "to a file with --output",
                               refusal, wire::own_address(listeners.streams().front()).text()));
    }
    try {
        listeners.answer_searches();
    } catch (const Error& error) {
        console.warn(formatted("{}; Streamline's search for targets will not find this one", error.what()));
    }
}

void check_has_target(const Session& session) {
    if (!session.system_wide && session.command.empty() && session.pids.empty() && !session.awaited) {
        throw no_process_named("capture_command in the session");
    }
}

} // namespace

int run_gatord_daemon(const GatordFlags& flags, const GatordFiles& files, const Environment& environment,
                      const Session& session, Console& console) {
    const ServePolicy policy{.session = session,
                             .apply_flags = [&](Session& clients) { apply_gatord_flags(flags, clients); },
                             .check_session = check_has_target,
                             .allows_command = flags.allows_command,
                             .is_gatord = true,
                             .configuration_path = files.configuration,
                             .log_path = files.log};
    Signals signals(true);
    const ServerParts parts{environment, policy, signals, console};
    Listeners listeners;
    open_gatords_sockets(listeners, addresses_to_listen_on(flags, environment.board), console);
    check_providers_load(parts);
    refuse_unless_permitted(environment, flags, session, console);
    listeners.announce(console, policy.allows_command);
    print_result("Gator ready\n");
    const ServerEnd end = run_server(parts, listeners);
    stop_activity(flags.awaited, console);
    return end == ServerEnd::signal_during_capture ? capture_finished_status : 0;
}

} // namespace gharial::core
