#pragma once

#include <gharial/provider.hpp>
#include <gharial/source_poller.hpp>

namespace gharial {

/// A provider whose counters are all read through a SourcePoller. Its `open` calls `start_polling`.
class SourceProvider : public Provider {
public:
    using Provider::Provider;

    Status read() override {
        poller_->read();
        return Status::ok();
    }

    /// It gives no names, so there is nothing to say again.
    Status restate() override { return Status::ok(); }
    void stop() override { poller_->stop(); }
    void close() override { poller_.reset(); }

protected:
    void start_polling(double rate, std::vector<PolledSource> sources) {
        poller_ = std::make_unique<SourcePoller>(host, rate, std::move(sources));
    }

private:
    std::unique_ptr<SourcePoller> poller_;
};

} // namespace gharial
