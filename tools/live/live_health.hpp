#pragma once

#include "tools/capture/sink.hpp"

#include <map>

namespace gharial::tools {

/// How the providers of a running capture are doing.
class LiveHealth final : public Sink {
public:
    struct Provider {
        std::string name;
        apc::ProviderState state = apc::ProviderState::ok;
        std::string reason;
        double rate = 0;
        std::map<std::string_view, std::uint64_t> lost; ///< by cause
    };

    /// By number. The host's own losses, and gatord's, are under a provider with no name.
    const std::map<std::int32_t, Provider>& providers() const { return providers_; }
    std::uint64_t lost() const { return lost_; }
    /// Empty while it runs, and with gatord.
    const std::string& end_cause() const { return end_cause_; }

    void on_provider(const ProviderRecord& record) override {
        Provider& provider = providers_[record.provider];
        provider.name = record.name;
        provider.state = record.state;
        provider.reason = record.reason;
        provider.rate = record.rate;
    }
    void on_loss(const LossRecord& loss) override {
        providers_[providers_.contains(loss.provider) ? loss.provider : apc::no_provider]
            .lost[apc::name_of(loss.cause)] += loss.count;
        lost_ += loss.count;
    }
    void on_perf_loss(Time /*time*/, std::int32_t /*cpu*/, std::uint64_t count) override {
        on_loss({.provider = apc::no_provider, .cause = apc::LossCause::kernel, .count = count});
    }
    void on_end(const EndRecord& end) override { end_cause_ = end.cause; }

private:
    std::map<std::int32_t, Provider> providers_{{apc::no_provider, Provider{}}};
    std::uint64_t lost_ = 0;
    std::string end_cause_;
};

} // namespace gharial::tools
