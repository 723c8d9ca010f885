#include "tools/remote/client.hpp"

#include "core/base/format.hpp"
#include "core/input/text_file.hpp"
#include "core/input/words.hpp"
#include "tools/remote/server_error.hpp"

#include <gharial/parse.hpp>

#include <set>

namespace gharial::tools {

struct Client::Progress {
    CaptureReceiver& receiver;
    std::set<std::string_view> missing_documents{"captured.xml", "counters.xml", "events.xml"};
    std::uint64_t next_tick = 0;
    std::uint64_t last_ping = 0;
    bool has_waited = false;
    bool has_begun = false;
    bool is_stopping = false;
    bool was_interrupted = false;

    void begin() {
        if (!std::exchange(has_begun, true)) {
            receiver.on_begin();
        }
    }
};

void Client::capture(CaptureReceiver& receiver) {
    Progress progress{receiver};
    if (!has_additions_) {
        for (const std::string type : {"events", "counters", "captured"}) {
            take_document(type + ".xml", request_xml(type), progress);
        }
    }
    is_in_setup_ = false;
    send(wire::Command::start);
    last_heard_ = core::now();
    for (;;) {
        attend_capture(progress);
        if (const auto message = take_message(); !message) {
            progress.next_tick = await_input(progress.next_tick, receiver.watched_fd()) ? 0 : progress.next_tick;
        } else if (!take_capture_message(*message, progress)) {
            return;
        } else {
            last_heard_ = core::now(); // the receiver's own slowness is not the server's silence
        }
    }
}

void Client::attend_capture(Progress& progress) {
    bool should_stop = false;
    if (const auto signal = context_.take_interruption()) {
        if (std::exchange(progress.was_interrupted, true)) {
            throw core::Error(core::formatted("gave up waiting for {} ({} again)", name_, *signal));
        }
        progress.receiver.on_interruption(*signal);
        should_stop = true;
    }
    const std::uint64_t time = core::now();
    if (time >= progress.next_tick) {
        progress.next_tick = time + 100 * core::millisecond;
        should_stop = progress.receiver.on_tick() || should_stop;
    }
    if (should_stop && !std::exchange(progress.is_stopping, true)) {
        send(wire::Command::stop);
    }
    // Only in a silence: a ping that gatord has not read when it closes would reset the connection, data and all.
    if (!progress.is_stopping && time >= std::max(last_heard_, progress.last_ping) + context_.patience() / 4) {
        progress.last_ping = time;
        send(wire::Command::ping);
    }
}

void Client::take_document(std::string_view name, std::string_view text, Progress& progress) {
    if (progress.missing_documents.erase(name) == 0) {
        throw failure(core::formatted("it sent the file {}, which was not wanted", core::in_quotes(name)));
    }
    if (text.size() > core::largest_user_file) {
        throw failure(core::formatted("its {} is too large", name));
    }
    progress.receiver.on_document(name, text);
}

/// False at the end.
bool Client::take_capture_message(const wire::Message& message, Progress& progress) {
    using wire::Response;
    std::string_view body = message.body;
    switch (static_cast<Response>(message.type)) {
    case Response::data:
        if (!progress.missing_documents.empty()) {
            throw failure(core::formatted("it sent no {}", *progress.missing_documents.begin()));
        }
        if (!body.empty()) {
            progress.begin();
            progress.receiver.on_frame(body);
        }
        return !body.empty();
    case Response::document: {
        const std::string_view name = take_until(body, '\0');
        take_document(name, body, progress);
        return true;
    }
    case Response::message: body == "recording" ? progress.begin() : show(body); return true;
    case Response::activity_started:
        if (!std::exchange(progress.has_waited, true) && !progress.is_stopping) {
            route_.start_awaited();
        }
        return true;
    case Response::ack:
    case Response::log: return true;
    case Response::error: throw ServerError(failure(body).what());
    default: throw unexpected(message);
    }
}

} // namespace gharial::tools
