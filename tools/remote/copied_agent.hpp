#pragma once

#include "core/cli/arguments.hpp"
#include "core/config/session.hpp"
#include "tools/remote/shell.hpp"

namespace gharial::tools {

/// For `serve`, but for -E. Takes the providers' options out of `session`.
std::vector<std::string> take_agent_flags(const core::Arguments& arguments, core::Session& session);

/// What goes to the agent as files or on its own command line, since a client may not name files.
struct AgentOrders {
    /// Takes the providers' options out of `session`. Throws Error.
    AgentOrders(const core::Arguments& arguments, core::Session& session);

    std::optional<std::string> agent;
    std::vector<std::string> flags;
    std::vector<std::pair<std::string, std::string>> events_files; ///< base names and texts
    bool needs_isolate;
};

/// The static agent in a private folder on another machine, for as long as this lives.
class CopiedAgent {
public:
    /// `keeper` holds the folder, and is used first. `places` are shell words, of which the first that can hold a
    /// program is taken. Throws Error.
    CopiedAgent(const Shell& keeper, const Shell& shell, std::string_view places, const AgentOrders& orders);

    /// Starts `serve --stdio`. Throws Error.
    wire::Connection serve();

private:
    void copy_in(const std::string& name, std::string_view bytes) const;
    void copy_program(const std::string& name, const std::string& local_path) const;

    const Shell& shell_;
    RemoteChange folder_;
    std::vector<std::string> command_;
    std::unique_ptr<Subprocess> server_;
};

} // namespace gharial::tools
