#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gharial::annotate_wire {

/// What a thread says first.
struct Hello {
    std::int32_t tid = 0;
    std::int32_t pid = 0;
    std::uint8_t has_global_ids = 0; ///< its counters' ids are the machine's, and not its process's
    char version = '5';

    /// Without its newline.
    std::string greeting() const { return std::string("ANNOTATE ") + version; }
    /// What follows the newline.
    std::string fields() const;
};

/// A message's type and length.
constexpr std::size_t message_header_size = 5;
void append_message_header(std::string& to, std::uint8_t type, std::size_t body_size);

/// Finds the hello and the messages in one thread's bytes, however they are cut.
class StreamParser {
public:
    StreamParser() = default;
    StreamParser(const StreamParser&) = delete;
    StreamParser& operator=(const StreamParser&) = delete;
    virtual ~StreamParser() = default;

    /// False, from then on, if the stream does not begin with a hello.
    bool feed(std::string_view bytes);

    /// Ending here would lose the hello, or a message that is wanted.
    bool is_cut() const { return state_ == State::body || (state_ != State::foreign && !pending_.empty()); }

protected:
    virtual void on_hello(const Hello& hello) = 0;
    /// Asked before a body is gathered. If not, it is passed over, and takes no memory.
    virtual bool wants(std::uint8_t type, std::uint32_t body_size) = 0;
    virtual void on_message(std::uint8_t type, std::string_view body) = 0;

private:
    enum class State : std::uint8_t { hello, header, body, skipping, foreign };

    void take_part(std::string_view part);

    std::string pending_; ///< the start of the part that is awaited
    std::size_t awaited_ = hello_size;
    State state_ = State::hello;
    std::uint8_t type_ = 0;

    static constexpr std::size_t hello_size = 20;
};

} // namespace gharial::annotate_wire
