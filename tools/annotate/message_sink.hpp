#pragma once

#include "tools/capture/sink.hpp"

#include <gharial/annotate_wire/message.hpp>
#include <gharial/annotate_wire/stream.hpp>

#include <map>

namespace gharial::tools {

/// Finds the messages of Arm's protocol in a capture's external streams. gatord stores whatever a program sent, so a
/// bad one costs only itself, or at worst the rest of its thread's.
class MessageSink : public Sink {
public:
    void on_stream_data(std::int32_t stream, std::string_view bytes) final;
    void on_stream_closed(std::int32_t stream) final;

    bool has_streams() const { return has_streams_; }

protected:
    virtual bool wants(annotate_wire::Type /*type*/) const { return true; }
    virtual void on_message(const annotate_wire::Hello& from, const annotate_wire::Message& message) = 0;

    /// Those that were malformed, too long, or cut short. For after the pass.
    std::uint64_t damaged() const;

private:
    class Stream final : public annotate_wire::StreamParser {
    public:
        explicit Stream(MessageSink& owner) : owner_(owner) {}

        bool lacks_end() const { return has_hello_ && is_cut(); }
        void release();

    private:
        void on_hello(const annotate_wire::Hello& hello) override;
        bool wants(std::uint8_t type, std::uint32_t body_size) override;
        void on_message(std::uint8_t type, std::string_view body) override;

        MessageSink& owner_;
        annotate_wire::Hello hello_;
        bool has_hello_ = false;
        std::size_t held_ = 0;
    };

    std::map<std::int32_t, Stream> streams_;
    std::size_t held_ = 0; ///< for long messages that are not yet whole
    std::uint64_t damaged_ = 0;
    bool has_streams_ = false;
};

} // namespace gharial::tools
