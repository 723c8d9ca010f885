#include "plugins/annotate/socket_client.hpp"

#include "plugins/annotate/peer.hpp"

#include <utility>

namespace gharial::annotate {

bool SocketClient::take(std::string_view bytes) {
    if (program_) {
        allowances_.credit(*program_, context_.host.now());
    }
    if (!feed(bytes)) {
        lose("it does not speak Arm's protocol, versions 3 to 5");
        return false;
    }
    return true;
}

void SocketClient::end() {
    if (is_cut()) {
        lose("its connection ended within a message");
    }
    release();
    context_.streams.close(stream_);
}

void SocketClient::on_hello(const annotate_wire::Hello& hello) {
    hello_ = with_our_ids(hello, peer_);
    // Where the kernel cannot say who it is, its own word must do, but never for a program that the kernel knows.
    program_ = allowances_.of(peer_ != 0 ? peer_ : -std::int64_t{static_cast<std::uint32_t>(hello.pid)});
}

bool SocketClient::wants(std::uint8_t /*type*/, std::uint32_t body_size) {
    constexpr double cost_of_stream = 1024;
    const bool is_long = body_size > Allowances::longest_plain_message;
    if (is_long && body_size > allowances_.longest_message()) {
        lose("a message is longer than half of annotate.image_memory_kib");
        return false;
    }
    if (program_->credit <= 0) {
        lose("it sends more than annotate.program_rate_kib a second");
        return false;
    }
    if (is_long && !allowances_.hold(*program_, body_size)) {
        lose("more images arrive at once than annotate.image_memory_kib holds");
        return false;
    }
    held_ = is_long ? body_size : 0;
    program_->credit -= static_cast<double>(annotate_wire::message_header_size + body_size);
    if (stream_ == 0) {
        program_->credit -= cost_of_stream;
        stream_ = context_.new_stream();
        context_.streams.open(stream_, hello_);
    }
    return true;
}

void SocketClient::on_message(std::uint8_t type, std::string_view body) {
    if (!context_.streams.add(stream_, type, body)) {
        lose("it sends messages that are malformed, or of no known type");
    }
    release();
}

void SocketClient::release() {
    if (held_ != 0) {
        allowances_.release(*program_, std::exchange(held_, 0));
    }
}

} // namespace gharial::annotate
