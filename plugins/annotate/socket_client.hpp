#pragma once

#include "plugins/annotate/allowances.hpp"
#include "plugins/annotate/source.hpp"

namespace gharial::annotate {

/// Takes the bytes of one data connection into the capture.
class SocketClient final : private annotate_wire::StreamParser {
public:
    /// `peer` is the pid that the kernel gave, or 0.
    SocketClient(Context& context, Allowances& allowances, std::int32_t peer)
        : context_(context), allowances_(allowances), peer_(peer) {}

    /// False if it does not speak the protocol.
    bool take(std::string_view bytes);
    /// The last call.
    void end();

private:
    void on_hello(const annotate_wire::Hello& hello) override;
    bool wants(std::uint8_t type, std::uint32_t body_size) override;
    void on_message(std::uint8_t type, std::string_view body) override;

    void lose(const char* cause) { allowances_.lose(peer_ != 0 ? peer_ : hello_.pid, cause); }
    void release();

    Context& context_;
    Allowances& allowances_;
    std::int32_t peer_;
    annotate_wire::Hello hello_;
    std::shared_ptr<Allowances::Program> program_; ///< from the hello on
    std::size_t held_ = 0;
    std::uint32_t stream_ = 0; ///< 0 until a message is wanted
};

} // namespace gharial::annotate
