#include "tools/remote/remote_capture.hpp"

#include "core/apc/format.hpp"
#include "core/base/format.hpp"
#include "tools/remote/gatord_counters.hpp"
#include "tools/remote/gatord_session.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {
namespace {

/// Makes up for gatord: its time limit is in whole seconds, and its own flags silently beat the session. gatord gets no
/// limit: it reads nothing once it is ending, so our stop would then reset the connection, with the data still to come.
class GatordReceiver final : public CaptureReceiver {
public:
    GatordReceiver(CaptureReceiver& next, const core::Session& session, core::Console& console)
        : next_(next), session_(session), console_(console) {}

    void on_document(std::string_view name, std::string_view text) override {
        if (name == "captured.xml") {
            warn_of_other_rate(parse_gatords_xml(text, name), session_, console_);
        }
        next_.on_document(name, text);
    }

    void on_begin() override { next_.on_begin(); }

    void on_frame(std::string_view frame) override {
        // Other frames come while gatord sets up. Its time starts at the summary.
        const double seconds = session_.duration_seconds;
        if (static_cast<apc::Frame>(frame.front()) == apc::Frame::summary && seconds > 0) {
            end_ = std::min(end_, core::now() + core::from_seconds(seconds));
        }
        next_.on_frame(frame);
    }

    bool on_tick() override { return next_.on_tick() || core::now() >= end_; }
    int watched_fd() const override { return next_.watched_fd(); }
    void on_interruption(const std::string& signal) override { next_.on_interruption(signal); }

private:
    CaptureReceiver& next_;
    const core::Session& session_;
    core::Console& console_;
    std::uint64_t end_ = core::never;
};

/// gatord keeps its counters in a file, which its other users share.
class EarlierConfiguration {
public:
    EarlierConfiguration(std::string text, Route& route, RemoteContext& context)
        : text_(std::move(text)), route_(route), context_(context) {}
    EarlierConfiguration(const EarlierConfiguration&) = delete;
    EarlierConfiguration& operator=(const EarlierConfiguration&) = delete;

    ~EarlierConfiguration() {
        try {
            Client(route_, context_).deliver_xml(text_);
        } catch (const std::exception& error) {
            context_.console().warn(std::string("gatord's earlier choice of counters is not put back: ") +
                                    error.what());
        }
    }

private:
    std::string text_;
    Route& route_;
    RemoteContext& context_;
};

} // namespace

void capture_remotely(Route& route, const core::Session& session, CaptureReceiver& receiver, RemoteContext& context) {
    std::optional<EarlierConfiguration> earlier; // it connects, so it must outlive the client
    std::optional<Client> client(std::in_place, route, context);
    if (client->has_additions()) {
        client->deliver_session(session);
        return client->capture(receiver);
    }
    core::Console& console = context.console();
    const std::string session_xml =
        gatord_session_xml(session, parse_gatords_xml(client->request_current_config(), "state"), console);
    const std::string configuration = GatordCounters(*client).configuration_xml(session, console);
    earlier.emplace(client->request_xml("configuration"), route, context);
    client->deliver_xml(configuration);
    // gatord reads its configuration when a client connects.
    client.emplace(route, context);
    client->deliver_xml(session_xml);
    GatordReceiver adapted(receiver, session, console);
    client->capture(adapted);
}

} // namespace gharial::tools
