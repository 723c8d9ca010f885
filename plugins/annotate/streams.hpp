#pragma once

#include "plugins/annotate/definitions.hpp"
#include "plugins/annotate/span_teller.hpp"

#include <gharial/annotate_wire/stream.hpp>
#include <gharial/host.hpp>

namespace gharial::annotate {

/// A capture's streams in Arm's protocol, one for each thread, whichever source brought them. It stores only whole,
/// sound messages, and sees to it that a dump or a rotated capture has their definitions.
class Streams {
public:
    Streams(const Host& host, bool has_triggers) : host_(host), has_triggers_(has_triggers) {}

    /// `stream` is from Context::new_stream.
    void open(std::uint32_t stream, const annotate_wire::Hello& hello);
    void close(std::uint32_t stream);

    /// False if it is no message of the protocol. The caller counts that.
    bool add(std::uint32_t stream, std::uint8_t type, std::string_view body);

    /// The provider calls these two.
    void flush();
    void restate();

private:
    struct Thread {
        annotate_wire::Hello hello;
        Definitions definitions;
    };
    struct Process {
        annotate_wire::Hello hello; ///< of a thread that defined something
        Definitions definitions;
        std::size_t all_bytes = 0; ///< with its threads'
        std::size_t threads = 0;
    };

    bool keep(Thread& thread, const annotate_wire::Message& message, std::string_view body);
    void forget_ended_processes();
    void say(std::uint32_t stream, const annotate_wire::Hello& hello, const Definitions& definitions);
    void append(std::uint32_t stream, std::uint8_t type, std::string_view body, bool is_description);
    void write_long(std::string_view body);
    bool write(std::uint32_t stream, std::string_view unit, bool is_description, std::uint64_t position = 0);

    const Host& host_;
    bool has_triggers_;
    SpanTeller spans_{host_};
    std::map<std::uint32_t, Thread> threads_; ///< by stream
    std::map<std::int32_t, Process> processes_;
    std::size_t kept_bytes_ = 0;
    std::size_t forget_at_ = 0; ///< a number of processes

    /// Messages that will make one unit.
    struct {
        std::string bytes;
        std::uint32_t stream = 0;
        std::uint64_t messages = 0;
        bool is_description = false;
    } batch_;
};

} // namespace gharial::annotate
