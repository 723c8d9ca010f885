#include "plugins/annotate/streams.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

namespace gharial::annotate {
namespace {

using annotate_wire::Type;

constexpr std::size_t most_kept_bytes = std::size_t{8} << 20;
constexpr std::size_t most_kept_bytes_of_process = std::size_t{1} << 20;
constexpr std::size_t most_ended_processes = 4096;

/// Context::new_stream starts at 1.
constexpr std::uint32_t passing_stream = 0;

} // namespace

void Streams::open(std::uint32_t stream, const annotate_wire::Hello& hello) {
    if (processes_.size() >= forget_at_) {
        forget_ended_processes();
    }
    threads_[stream].hello = hello;
    ++processes_[hello.pid].threads;
    say(stream, hello, {});
}

void Streams::close(std::uint32_t stream) {
    const auto thread = threads_.extract(stream);
    if (!thread) {
        return;
    }
    flush();
    host_.raw(&gharial_host_raw::close_stream, stream);
    spans_.end_thread(thread.mapped().hello);
    const auto process = processes_.find(thread.mapped().hello.pid);
    kept_bytes_ -= thread.mapped().definitions.bytes();
    process->second.all_bytes -= thread.mapped().definitions.bytes();
    if (--process->second.threads == 0 && process->second.all_bytes == 0) {
        processes_.erase(process);
    }
}

bool Streams::add(std::uint32_t stream, std::uint8_t type, std::string_view body) {
    const auto message = annotate_wire::decode(type, body);
    if (message) {
        const bool is_small = annotate_wire::message_header_size + body.size() <= GHARIAL_RAW_MAX_UNIT;
        append(stream, type, body,
               is_small && annotate_wire::is_definition(message->type) && keep(threads_.at(stream), *message, body));
        if (has_triggers_) {
            spans_.add(threads_.at(stream).hello, *message);
        }
    }
    return message.has_value();
}

// One that is not kept is still stored, but as data, which a dump may lack.
bool Streams::keep(Thread& thread, const annotate_wire::Message& message, std::string_view body) {
    Process& process = processes_.at(thread.hello.pid);
    const bool is_threads = message.type == Type::channel_name || message.type == Type::group_name;
    Definitions& definitions = is_threads ? thread.definitions : process.definitions;
    const std::size_t before = definitions.bytes();
    if (!definitions.keep(message, body,
                          std::min(most_kept_bytes - kept_bytes_, most_kept_bytes_of_process - process.all_bytes))) {
        return false;
    }
    process.hello = thread.hello;
    process.all_bytes += definitions.bytes() - before;
    kept_bytes_ += definitions.bytes() - before;
    return true;
}

// A process's definitions outlive the thread that gave them, since another thread may come and use them.
void Streams::forget_ended_processes() {
    const bool is_crowded = processes_.size() >= threads_.size() + most_ended_processes;
    std::erase_if(processes_, [&](const auto& entry) {
        const auto& [pid, process] = entry;
        const bool has_ended =
            process.threads == 0 && (is_crowded || pid <= 0 || (::kill(pid, 0) != 0 && errno == ESRCH));
        kept_bytes_ -= has_ended ? process.all_bytes : 0;
        return has_ended;
    });
    forget_at_ = processes_.size() + processes_.size() / 4 + 4;
}

void Streams::restate() {
    forget_ended_processes();
    for (const auto& [pid, process] : processes_) {
        if (process.definitions.bytes() != 0) {
            say(passing_stream, process.hello, process.definitions);
            host_.raw(&gharial_host_raw::close_stream, passing_stream);
        }
    }
    for (const auto& [stream, thread] : threads_) {
        say(stream, thread.hello, thread.definitions);
    }
}

void Streams::say(std::uint32_t stream, const annotate_wire::Hello& hello, const Definitions& definitions) {
    host_.raw(&gharial_host_raw::open_stream, stream, hello.greeting().c_str());
    write(stream, hello.fields(), true);
    for (const auto& [key, body] : definitions.bodies()) {
        append(stream, static_cast<std::uint8_t>(std::get<Type>(key)), body, true);
    }
    flush();
}

void Streams::append(std::uint32_t stream, std::uint8_t type, std::string_view body, bool is_description) {
    const std::size_t size = annotate_wire::message_header_size + body.size();
    if (stream != batch_.stream || is_description != batch_.is_description ||
        batch_.bytes.size() + size > GHARIAL_RAW_MAX_UNIT) {
        flush();
    }
    batch_.stream = stream;
    batch_.is_description = is_description;
    annotate_wire::append_message_header(batch_.bytes, type, body.size());
    if (size > GHARIAL_RAW_MAX_UNIT) {
        return write_long(body);
    }
    batch_.bytes += body;
    ++batch_.messages;
}

// The batch holds its header alone.
void Streams::write_long(std::string_view body) {
    bool is_whole = true;
    for (std::uint64_t position = 0; is_whole && !body.empty(); position += GHARIAL_RAW_MAX_UNIT) {
        const std::string_view piece = body.substr(0, GHARIAL_RAW_MAX_UNIT - batch_.bytes.size());
        body.remove_prefix(piece.size());
        is_whole = write(batch_.stream, batch_.bytes += piece, false, position);
        batch_.bytes.clear();
    }
    if (!is_whole) {
        host_.gaps(&gharial_host_gaps::lost, 1U);
    }
}

void Streams::flush() {
    if (!batch_.bytes.empty() && !write(batch_.stream, batch_.bytes, batch_.is_description)) {
        host_.gaps(&gharial_host_gaps::lost, batch_.messages);
    }
    batch_.bytes.clear();
    batch_.messages = 0;
}

// It waits, as each source has a buffer of its own behind it. So it fails only once the capture can take no more.
bool Streams::write(std::uint32_t stream, std::string_view unit, bool is_description, std::uint64_t position) {
    const auto size = static_cast<std::uint32_t>(unit.size());
    const std::uint32_t flags = GHARIAL_RAW_WAIT | (is_description ? GHARIAL_RAW_DESCRIPTION : 0);
    void* room = host_.raw(&gharial_host_raw::reserve, GHARIAL_RAW_STREAM, stream, position, size, flags);
    if (room != nullptr) {
        std::memcpy(room, unit.data(), size);
        host_.raw(&gharial_host_raw::commit, size);
    }
    return room != nullptr;
}

} // namespace gharial::annotate
