#pragma once

#include "core/config/query.hpp"
#include "core/wire/protocol.hpp"
#include "tools/remote/route.hpp"

namespace gharial::tools {

/// Takes a capture as it arrives. Each function may throw Error, which ends the capture.
class CaptureReceiver {
public:
    CaptureReceiver() = default;
    CaptureReceiver(const CaptureReceiver&) = delete;
    CaptureReceiver& operator=(const CaptureReceiver&) = delete;
    virtual ~CaptureReceiver() = default;

    /// events.xml, counters.xml and captured.xml: each once, before any frame.
    virtual void on_document(std::string_view name, std::string_view text) = 0;
    /// Once, when the server records.
    virtual void on_begin() {}
    virtual void on_frame(std::string_view frame) = 0;
    /// About ten times a second. True asks the server to stop, after which its last frames still come.
    virtual bool on_tick() { return false; }
    /// Input on it brings the next tick forward.
    virtual int watched_fd() const { return -1; }
    /// The user has asked the server to stop.
    virtual void on_interruption(const std::string& /*signal*/) {}
};

/// One conversation with `gharial serve` or gatord, neither of which is trusted. Everything throws Error if the server
/// refuses, breaks the protocol, goes or falls silent, or if the user interrupts.
class Client {
public:
    /// A capture's reader takes no longer frame.
    static constexpr std::size_t largest_message = std::size_t{128} << 20;

    /// Connects, and asks for our additions. It tries again for a short while if gatord is busy.
    Client(Route& route, RemoteContext& context);
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    const std::string& name() const { return name_; }
    /// False for gatord.
    bool has_additions() const { return has_additions_; }

    std::string request_xml(std::string_view type);
    std::string request_current_config();
    void deliver_xml(std::string_view document);

    /// These need the additions. The answer is safe to print.
    void deliver_session(const core::Session& session);
    std::string query(const core::Query& query);

    /// Records until the server ends in order, which ends the conversation too. One interruption asks the server to
    /// stop, and a second throws.
    void capture(CaptureReceiver& receiver);

private:
    struct Progress;

    void greet();
    void send(wire::Command command, std::string_view body = {});
    std::optional<wire::Message> take_message();
    bool await_input(std::uint64_t deadline, int other_fd = -1);
    wire::Message await_reply();
    std::string await_body(wire::Response type, std::string_view subject);
    void show(std::string_view line);
    core::Error failure(std::string_view text) const;
    core::Error unexpected(const wire::Message& message) const;

    bool take_capture_message(const wire::Message& message, Progress& progress);
    void take_document(std::string_view name, std::string_view text, Progress& progress);
    void attend_capture(Progress& progress);

    Route& route_;
    RemoteContext& context_;
    std::string name_;
    std::optional<wire::Connection> connection_;
    bool has_additions_ = false;
    bool is_in_setup_ = true;
    std::uint64_t last_heard_ = 0;
    std::size_t lines_shown_ = 0;
};

} // namespace gharial::tools
