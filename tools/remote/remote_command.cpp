#include "core/base/format.hpp"
#include "core/cli/setup.hpp"
#include "core/record/record_text.hpp"
#include "tools/cli/commands.hpp"
#include "tools/remote/fetch_binaries.hpp"
#include "tools/remote/gatord_answers.hpp"
#include "tools/remote/gatord_session.hpp"
#include "tools/remote/received_capture.hpp"
#include "tools/remote/remote_capture.hpp"

namespace gharial::tools {
namespace {

void record_through(Route& route, const core::Session& session, bool may_replace, RemoteContext& context) {
    ReceivedCapture capture(session, may_replace, context.console());
    const std::string& path = capture.directory().path();
    try {
        capture_remotely(route, session, capture, context);
        capture.finish();
    } catch (const std::exception& error) {
        if (!capture.cut(error)) {
            throw;
        }
        throw core::Error(core::formatted("{}; the part that came is kept in {}, and opens", error.what(), path));
    }
    if (const Shell* shell = route.shell()) {
        fetch_binaries(*shell, capture.directory());
    }
    context.console().say(core::written_line(session, path, capture.size()));
}

std::string ask_through(Route& route, const core::Query& query, const core::Session& session, RemoteContext& context) {
    Client client(route, context);
    if (!client.has_additions()) {
        refuse_provider_settings(session);
        return answer_from_gatord(client, query);
    }
    client.deliver_session(session);
    return client.query(query);
}

} // namespace

int run_remote(int argc, char** argv) {
    const auto arguments = core::parse_arguments(argc, argv);
    if (!arguments) {
        return 0;
    }
    if (!arguments->names_another_machine()) {
        throw UsageError("give --remote, --ssh or --adb, or run the agent, `gharial`, for this machine");
    }
    core::Console console;
    console.set_verbose(arguments->verbose);
    core::Notes notes(console);
    core::Session session = core::make_session(*arguments, notes);
    RemoteContext context(console);
    const std::unique_ptr<Route> route = make_route(*arguments, session, context);
    if (arguments->verb == core::Arguments::Verb::record) {
        record_through(*route, session, arguments->force, context);
    } else {
        core::print_result(ask_through(*route, core::make_query(*arguments), session, context));
    }
    return 0;
}

} // namespace gharial::tools
