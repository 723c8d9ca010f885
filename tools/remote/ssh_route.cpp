#include "tools/remote/ssh_route.hpp"

#include "core/base/format.hpp"
#include "core/base/usage_error.hpp"
#include "core/input/words.hpp"
#include "tools/remote/copied_agent.hpp"

#include <cstdlib>

namespace gharial::tools {
namespace {

/// The socket through which later ssh commands share the first one's login.
class ControlSocket {
public:
    ControlSocket() {
        // A socket's path is short, and ssh gives meanings to most punctuation.
        constexpr std::size_t longest_base = 64;
        const char* variable = std::getenv("TMPDIR");
        const std::string_view base = variable != nullptr ? variable : "";
        const bool is_plain = base.starts_with('/') && base.size() <= longest_base &&
                              base.find_first_of(" \t\n%$\"'\\#=") == std::string_view::npos;
        folder_ = core::formatted("{}/gharial-ssh-XXXXXX", is_plain ? base : "/tmp");
        if (::mkdtemp(folder_.data()) == nullptr) {
            throw core::system_failure("cannot create " + folder_, errno);
        }
    }
    ControlSocket(const ControlSocket&) = delete;
    ControlSocket& operator=(const ControlSocket&) = delete;
    ~ControlSocket() {
        ::unlink(path().c_str());
        ::rmdir(folder_.c_str());
    }

    std::string path() const { return folder_ + "/s"; }

private:
    std::string folder_;
};

class SshRoute final : public Route {
public:
    SshRoute(const std::string& host, const core::Arguments& arguments, core::Session& session, RemoteContext& context)
        : orders_(arguments, session), login_(host, ssh_words(host, arguments, true, context), context, {}, true),
          shared_(host, ssh_words(host, arguments, false, context), context) {}

    std::string name() const override { return shared_.name(); }
    Shell* shell() override { return &shared_; }

    wire::Connection connect() override {
        if (!agent_) {
            agent_.emplace(login_, shared_, R"("$TMPDIR" /tmp /var/tmp /dev/shm "$XDG_RUNTIME_DIR" /run "$HOME")",
                           orders_);
        }
        return agent_->serve();
    }

private:
    /// ssh takes the first value that it is given for each option.
    std::vector<std::string> ssh_words(const std::string& host, const core::Arguments& arguments, bool is_login,
                                       const RemoteContext& context) const {
        std::vector<std::string> options{"ControlPath=" + socket_.path(), "ControlPersist=no", "RemoteCommand=none",
                                         "ClearAllForwardings=yes",
                                         is_login ? "ControlMaster=yes" : "ControlMaster=no"};
        if (!is_login) {
            options.emplace_back("BatchMode=yes");
        }
        options.insert(options.end(), arguments.ssh_options.begin(), arguments.ssh_options.end());
        options.push_back(core::formatted("ConnectTimeout={}", context.patience() / core::second + 1));
        std::vector<std::string> words{"ssh", "-T", "-x", "-a"};
        for (const std::string& option : options) {
            words.insert(words.end(), {"-o", option});
        }
        words.insert(words.end(), {"--", host});
        return words;
    }

    AgentOrders orders_;
    ControlSocket socket_;
    Shell login_;
    Shell shared_;
    std::optional<CopiedAgent> agent_;
};

} // namespace

std::unique_ptr<Route> make_ssh_route(const core::Arguments& arguments, core::Session& session,
                                      RemoteContext& context) {
    const std::string host = arguments.ssh.value_or("");
    if (host.empty() || host.starts_with('-')) {
        throw core::UsageError(core::formatted("--ssh takes [USER@]HOST, not {}; give ssh's options with --ssh-option",
                                               core::in_quotes(host)));
    }
    return std::make_unique<SshRoute>(host, arguments, session, context);
}

} // namespace gharial::tools
