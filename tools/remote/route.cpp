#include "tools/remote/route.hpp"

#include "core/base/format.hpp"
#include "core/base/usage_error.hpp"
#include "core/wire/sockets.hpp"
#include "tools/remote/adb_route.hpp"
#include "tools/remote/client.hpp"
#include "tools/remote/local_route.hpp"
#include "tools/remote/server_error.hpp"
#include "tools/remote/ssh_route.hpp"

#include <future>
#include <thread>

namespace gharial::tools {
namespace {

class SocketRoute final : public Route {
public:
    SocketRoute(core::Address address, RemoteContext& context) : address_(std::move(address)), context_(context) {}

    std::string name() const override { return address_.text(); }

    /// On a thread, since a name's look-up cannot be interrupted.
    wire::Connection connect() override {
        std::packaged_task attempt([address = address_, deadline = core::now() + context_.patience()] {
            return wire::connect_to(address, deadline);
        });
        std::future<core::UniqueFd> outcome = attempt.get_future();
        std::thread(std::move(attempt)).detach();
        while (outcome.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
            context_.check_interruption();
        }
        core::UniqueFd socket;
        try {
            socket = outcome.get();
        } catch (const core::Error& error) {
            throw LinkError(error.what());
        }
        wire::tune_for_protocol(socket, core::to_seconds(context_.patience()));
        return {std::move(socket), Client::largest_message};
    }

private:
    core::Address address_;
    RemoteContext& context_;
};

void refuse_servers_flag(bool is_given, std::string_view flag) {
    if (is_given) {
        core::refuse_conflict(
            flag.starts_with('-'),
            core::formatted("{} cannot go with --remote, because a client names no file on the server; "
                            "give it to the server when it starts, or use --ssh",
                            flag));
    }
}

} // namespace

std::unique_ptr<Route> make_route(const core::Arguments& arguments, core::Session& session, RemoteContext& context) {
    if (session.buffer_mode == core::BufferMode::flight) {
        core::refuse_conflict(
            arguments.chooses_buffer(),
            "the flight recorder (--flight, --trigger, --buffer-mode flight) writes its dumps where it "
            "runs, so it cannot go with --remote, --ssh or --adb; run it on the target");
    }
    if (session.rotation.is_on()) {
        core::refuse_conflict(
            arguments.rotate.has_value(),
            "--rotate writes its captures where it runs, so it cannot go with --remote, --ssh or --adb; "
            "run it on the target");
    }
    if (!arguments.names_another_machine()) {
        return make_local_route(arguments, session, context);
    }
    if (arguments.ssh || arguments.adb) {
        return (arguments.ssh ? make_ssh_route : make_adb_route)(arguments, session, context);
    }
    refuse_servers_flag(!arguments.events_files.empty(), "-E");
    refuse_servers_flag(!session.events_files.empty(), "the session's events_files");
    refuse_servers_flag(arguments.board.has_value(), "--board");
    refuse_servers_flag(!arguments.plugin_directories.empty(), "--plugin-dir");
    refuse_servers_flag(arguments.root.has_value(), "--root");
    const auto read_address = [&] { return core::parse_address(arguments.remote.value_or(""), {"--remote"}); };
    return std::make_unique<SocketRoute>(core::from_command_line(read_address), context);
}

} // namespace gharial::tools
