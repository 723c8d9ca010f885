#include "core/serve/conversation.hpp"

#include "core/apc/documents.hpp"
#include "core/apc/format.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/encoding.hpp"
#include "core/input/xml.hpp"
#include "core/query/answers.hpp"
#include "core/record/recording.hpp"
#include "core/serve/capture_log.hpp"
#include "core/serve/client_outlet.hpp"
#include "core/serve/client_session.hpp"
#include "core/serve/current_config.hpp"
#include "core/wire/entries.hpp"

#include <set>

namespace gharial::core {
namespace {

using wire::Response;

struct Delivery {
    std::string text;
    XmlElement root; ///< with no name if the text is not XML
    std::string fault;
};

Delivery read_delivery(const std::string& body) {
    Delivery delivery;
    try {
        // A client in C may count its string's NUL.
        delivery.text =
            decode_text(std::string_view(body).substr(0, body.size() - (body.ends_with('\0') ? 1 : 0)), "XML");
        delivery.root = parse_xml(delivery.text, "the client's XML");
    } catch (const Error& error) {
        delivery.fault = error.what();
    }
    return delivery;
}

class Conversation {
public:
    Conversation(const ServerParts& server, Visitor visitor, Supervisor& supervisor)
        : server_(server), supervisor_(supervisor), peer_(std::move(visitor.peer)),
          link_(std::move(visitor.connection), server.signals, server.environment.board.client_timeout_seconds),
          notes_(server.console), remembered_(std::move(visitor.remembered_configuration)),
          shares_console_(visitor.shares_console) {
        server_.console.set_listener([this](std::string_view line) { return hear(line); });
    }
    Conversation(const Conversation&) = delete;
    Conversation& operator=(const Conversation&) = delete;
    ~Conversation() { server_.console.set_listener({}); }

    bool run() {
        if (!link_.await_greeting()) {
            server_.console.debug("it sent no greeting");
            return false;
        }
        link_.connection().queue_bytes(formatted("{}{}\n", wire::server_greeting, apc::protocol_version));
        bool is_fine = true;
        try {
            supervisor_.ask(Errand::claim_session) ? serve_session() : serve_second_client();
        } catch (const std::exception& error) {
            end_with_error(error.what());
            is_fine = false;
        }
        // First, so that a client that connects again at once finds the server free.
        link_.await_unsent_at_most(0);
        supervisor_.ask(Errand::release_session);
        link_.close();
        return is_fine;
    }

private:
    /// Providers load more than once in a conversation, and would repeat their warnings. Warnings quote the client,
    /// who must not fill the server's log with them.
    bool hear(std::string_view line) {
        constexpr std::size_t most_warning_bytes = std::size_t{128} << 10;
        if (said_.contains(line)) {
            return true;
        }
        if (line.starts_with("warning")) {
            if (warning_bytes_ + line.size() > most_warning_bytes) {
                return true;
            }
            warning_bytes_ += line.size();
        }
        said_.emplace(line);
        if (log_) {
            log_->add(line);
        }
        const bool is_forwarded = session_ && session_->is_extended() && !link_.failure();
        if (is_forwarded && !is_ending_) {
            link_.connection().queue(Response::message, line);
        }
        return is_forwarded && shares_console_;
    }

    void serve_second_client() {
        const wire::Message command = link_.await_command();
        if (command.is(wire::Command::request_current_config)) {
            send_current_config(server_.policy.session, true);
        } else if (!command.is(wire::Command::disconnect)) {
            link_.reply(Response::error, "Session already in progress");
        }
    }

    void serve_session() {
        if (!server_.policy.log_path.empty()) {
            log_.emplace(server_.policy.log_path);
        }
        session_.emplace(server_.policy, peer_, std::move(remembered_), notes_);
        while (obey(link_.await_command())) {
        }
    }

    /// False once the conversation is over.
    bool obey(const wire::Message& command) {
        using wire::Command;
        const bool is_addition = command.is(Command::deliver_session) || command.is(Command::query);
        if (is_addition && session_->is_extended()) {
            obey_addition(command);
            return true;
        }
        switch (static_cast<Command>(command.type)) {
        case Command::request_xml: answer_request(read_delivery(command.body).root); return true;
        case Command::deliver_xml: take_delivery(read_delivery(command.body)); return true;
        case Command::ping: link_.reply(Response::ack); return true;
        case Command::request_current_config: send_current_config(session_->compose(), false); return true;
        case Command::start: capture(); return false;
        case Command::exit: supervisor_.ask(Errand::end_server); return false;
        case Command::stop:
        case Command::disconnect: return false;
        default: throw Error(formatted("the command {} is unknown", command.type));
        }
    }

    void obey_addition(const wire::Message& command) {
        if (command.is(wire::Command::deliver_session)) {
            session_->take_entries(command.body);
            outlook_.reset();
        } else {
            Notes notes(server_.console);
            said_.clear();
            run_query(wire::decode_query(command.body), server_.environment, session_->compose(), notes,
                      [this](std::string_view result) { link_.reply(Response::result, result); });
        }
        link_.reply(Response::ack);
    }

    void answer_request(const XmlElement& request) {
        const std::string type = request.name == "request" ? request.value("type") : "";
        if (type == "events") {
            link_.reply(Response::xml, outlook().events_xml);
        } else if (type == "counters") {
            link_.reply(Response::xml, counters_xml(outlook()));
        } else if (type == "captured") {
            promised_ = keys_of(outlook());
            link_.reply(Response::xml, captured_xml(outlook()));
        } else if (type == "configuration" && session_->configuration()) {
            link_.reply(Response::xml, *session_->configuration());
        } else if (type == "configuration" || type == "defaults") {
            outlook();
            link_.reply(Response::xml, defaults_);
        } else if (type == wire::additions_request) {
            session_->extend();
            outlook_.reset();
            link_.reply(Response::xml, write_xml({.name = std::string(wire::additions_request),
                                                  .attributes = {{"version", std::to_string(wire::additions_version)},
                                                                 {"product", GHARIAL_VERSION}}}));
        } else {
            link_.reply(Response::nak, "Unknown request");
        }
    }

    void take_delivery(const Delivery& delivery) {
        if (delivery.root.name == "session") {
            session_->take_session_xml(delivery.text);
        } else if (delivery.root.name == "configurations") {
            session_->take_configuration(delivery.text);
            keep_configuration(delivery.text);
            promised_.reset();
        } else {
            if (!delivery.fault.empty()) {
                server_.console.warn(delivery.fault);
            }
            return link_.reply(Response::nak);
        }
        outlook_.reset();
        link_.reply(Response::ack);
    }

    void keep_configuration(const std::string& text) {
        const std::string& path = server_.policy.configuration_path;
        const int error = path.empty() ? 0 : save_configuration(path, text);
        if (error != 0) {
            server_.console.warn(formatted("{}; the configuration lasts until the server ends",
                                           system_failure("cannot write " + path, error).what()));
        }
        supervisor_.ask(Errand::keep_configuration, path.empty() || error != 0 ? text : "");
    }

    /// Providers are loaded only to describe themselves, and are gone before the capture's command is forked.
    const CaptureInfo& outlook() {
        if (!outlook_) {
            Session session = session_->compose();
            Notes notes(server_.console);
            const Registry registry(server_.environment, session, notes);
            CaptureInfo info = foresee_capture(registry, session, notes);
            info.is_local = false;
            session.counters.reset();
            session.metric_groups.clear();
            defaults_ = configuration_xml(foresee_capture(registry, session, notes));
            outlook_ = std::move(info);
        }
        return *outlook_;
    }

    void send_current_config(Session session, bool is_second_client) {
        if (is_second_client && server_.policy.apply_flags) {
            server_.policy.apply_flags(session);
        }
        link_.reply(Response::current_config, current_config_xml(session, supervisor_.pid(), is_second_client));
    }

    void capture() {
        const Session session = session_->compose();
        if (server_.policy.check_session) {
            server_.policy.check_session(session);
        }
        supervisor_.ask(Errand::begin_capture);
        said_.clear();
        ClientOutlet outlet(link_, session);
        record_capture(server_.environment, session, server_.signals, outlet, notes_,
                       session.is_plain ? promised_ : std::nullopt);
        send_log();
        link_.connection().queue(Response::data);
    }

    void send_log() {
        constexpr std::size_t piece_size = 65536;
        if (log_) {
            for (std::size_t start = 0; start < log_->text().size(); start += piece_size) {
                link_.connection().queue(Response::log, std::string_view(log_->text()).substr(start, piece_size));
            }
            link_.connection().queue(Response::log);
        }
    }

    void end_with_error(std::string_view text) {
        is_ending_ = true;
        server_.console.say(text);
        send_log();
        link_.connection().queue(Response::error, printable(text));
        link_.connection().queue(Response::data);
    }

    const ServerParts& server_;
    Supervisor& supervisor_;
    Peer peer_;
    ClientLink link_;
    Notes notes_;
    std::optional<std::string> remembered_;
    bool shares_console_;
    bool is_ending_ = false;
    std::set<std::string, std::less<>> said_;
    std::size_t warning_bytes_ = 0;
    std::optional<CaptureLog> log_;
    std::optional<ClientSession> session_;
    std::optional<CaptureInfo> outlook_;
    std::string defaults_; ///< made with outlook_
    std::optional<CounterKeys> promised_;
};

} // namespace

bool converse(const ServerParts& server, Visitor visitor, Supervisor& supervisor) {
    return Conversation(server, std::move(visitor), supervisor).run();
}

} // namespace gharial::core
