#pragma once

#include "tools/capture/sink.hpp"

#include <map>
#include <tuple>

namespace gharial::tools {

/// What a capture calls its providers, queues, instances and cores. A name that it does not give is empty.
class SourceNames final : public Sink {
public:
    void on_provider(const ProviderRecord& provider) override { providers_[provider.provider] = provider.name; }
    void on_queue(const QueueRecord& queue) override { queues_[{queue.provider, queue.queue}] = queue.name; }
    void on_instance(const InstanceRecord& instance) override {
        instances_[{instance.provider, instance.key, instance.instance}] = instance.name;
    }
    void on_core(std::int32_t cpu, std::string_view name) override { cores_[cpu] = name; }

    std::string_view provider(std::int32_t number) const;
    /// apc::no_provider if there is none of that name.
    std::int32_t provider_named(std::string_view name) const;

    /// Its number, if it has no name.
    std::string queue(std::int32_t provider, std::int32_t number) const;

    /// One that serves all of a provider's counters, and its spans.
    std::string_view instance(std::int32_t provider, std::int32_t number) const;
    /// Those, and the counter's own. No two are the same.
    std::map<std::int32_t, std::string> instances_of(std::int32_t provider, std::int32_t key) const;

    std::string_view core_name(std::int32_t cpu) const;

private:
    std::map<std::int32_t, std::string> providers_;
    std::map<std::pair<std::int32_t, std::int32_t>, std::string> queues_;
    std::map<std::tuple<std::int32_t, std::int32_t, std::int32_t>, std::string> instances_;
    std::map<std::int32_t, std::string> cores_;
};

} // namespace gharial::tools
