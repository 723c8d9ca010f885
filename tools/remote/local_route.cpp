#include "tools/remote/local_route.hpp"

#include "core/host/discovery.hpp"
#include "tools/remote/client.hpp"
#include "tools/remote/copied_agent.hpp"

namespace gharial::tools {
namespace {

class LocalRoute final : public Route {
public:
    LocalRoute(std::vector<std::string> command, RemoteContext& context)
        : command_(std::move(command)), context_(context) {}

    std::string name() const override { return "agent"; }

    wire::Connection connect() override {
        agent_.reset();
        return agent_.emplace(command_, false, context_).into_connection(Client::largest_message);
    }

private:
    std::vector<std::string> command_;
    RemoteContext& context_;
    std::optional<Subprocess> agent_;
};

} // namespace

std::unique_ptr<Route> make_local_route(const core::Arguments& arguments, core::Session& session,
                                        RemoteContext& context) {
    const std::string agent = core::Installation::of_this_program().bin_directory + "/gharial";
    if (::access(agent.c_str(), X_OK) != 0) {
        throw core::system_failure("cannot run the agent, " + agent, errno);
    }
    std::vector<std::string> command{agent, "serve", "--stdio", "--allow-command"};
    for (std::string& flag : take_agent_flags(arguments, session)) {
        command.push_back(std::move(flag));
    }
    for (const std::string& path : session.events_files) {
        command.push_back("--events-xml=" + path);
    }
    return std::make_unique<LocalRoute>(std::move(command), context);
}

} // namespace gharial::tools
