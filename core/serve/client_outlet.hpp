#pragma once

#include "core/config/session.hpp"
#include "core/record/outlet.hpp"
#include "core/serve/client_link.hpp"

namespace gharial::core {

/// A capture that streams to a client, whose commands it answers meanwhile.
class ClientOutlet final : public Outlet, private FrameSink {
public:
    ClientOutlet(ClientLink& link, const Session& session);

    std::string name() const override { return "the client"; }
    bool is_local() const override { return false; }
    void announce_wait() override { link_.reply(wire::Response::activity_started); }
    FrameSink& open(const CaptureInfo& info) override;
    std::uint64_t size() const override { return size_; }
    const std::optional<std::string>& failure() const override { return link_.failure(); }

    int fd() const override { return link_.connection().input_fd(); }
    std::uint64_t next_attention() const override;
    std::optional<std::string> attend() override;
    bool is_backed_up() const override;
    void begin_last_writes() override { may_wait_ = true; }

private:
    void write(std::string_view frames, Then then) override;

    /// Answers pings meanwhile: a one-shot buffer can take minutes to send.
    void await_unsent_at_most(std::size_t bytes);
    std::optional<std::string> obey(const wire::Message& command);

    ClientLink& link_;
    std::uint64_t live_period_;
    std::uint64_t next_send_ = 0;
    std::string batch_; ///< messages that wait for the live period
    std::uint64_t size_ = 0;
    bool may_wait_ = false;
    bool hears_pings_ = true;
    bool has_more_commands_ = true; ///< some may have come with the one that started the capture
};

} // namespace gharial::core
