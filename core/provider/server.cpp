#include "core/provider/server.hpp"

#include "core/base/error.hpp"
#include "core/provider/confinement.hpp"
#include "core/provider/loaded_provider.hpp"

namespace gharial::core {
namespace {

/// False if the host sent something that makes no sense now.
bool answer_request(const Message& request, LoadedProvider& provider, Channel& channel, const ServerEnds& ends) {
    if (const auto describe = request.as<message::Describe>()) {
        return channel.send(provider.describe(*describe));
    }
    if (const auto adopt = request.as<message::Adopt>()) {
        return channel.send(provider.adopt(*adopt));
    }
    if (auto open = request.as<message::Open>()) {
        RingWriter ring(ends.ring, open->ring_bytes, ends.wake.get());
        return channel.send(provider.open(std::move(*open), std::move(ring)));
    }
    switch (request.type) {
    case message::Type::run_checks: return channel.send(provider.run_checks());
    case message::Type::start: return channel.send(provider.start());
    case message::Type::restate: provider.restate(); return true;
    case message::Type::stop: return channel.send(provider.stop());
    default: return false;
    }
}

} // namespace

void serve_provider(ServerEnds ends, std::shared_ptr<SystemCalls> calls) {
    Channel channel(std::move(ends.channel));
    channel.send(message::Hello{});
    const auto first = channel.receive(never);
    const auto load = first ? first->as<message::Load>() : std::nullopt;
    if (!load || load->version != message::channel_version) {
        return;
    }

    Services services(channel, std::move(calls), load->root);
    std::optional<LoadedProvider> provider;
    try {
        provider.emplace(confine(load->limits, load->path), services);
    } catch (const Error& error) {
        channel.send(message::Loaded{.answer = {GHARIAL_FAILED, error.what()}});
        return;
    }

    for (bool is_wanted = channel.send(provider->introduce()); is_wanted;) {
        provider->read_until_message();
        const auto request = channel.receive(never);
        is_wanted = request && answer_request(*request, *provider, channel, ends);
    }
}

} // namespace gharial::core
