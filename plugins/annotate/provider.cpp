#include "plugins/annotate/kernel_source.hpp"
#include "plugins/annotate/ring_source.hpp"
#include "plugins/annotate/socket_source.hpp"

#include <memory>

namespace gharial::annotate {
namespace {

class Annotate : public Provider {
public:
    using Provider::Provider;

    std::vector<Option> options() const override {
        std::vector<Option> all = socket_options();
        all.push_back(kernel_option());
        add_ring_options(all);
        return all;
    }

    Status describe() override { return Status::ok(); }

    void run_checks() override {
        check_sockets(host);
        check_kernel(host);
        check_rings(host);
    }

    Status open(Request& request) override {
        context_.emplace(Context{host, request});
        add(open_sockets(*context_));
        add(open_kernel(*context_));
        add(open_rings(*context_));

        if (sources_.empty()) {
            return Status::nothing();
        }
        request.grant_rate(0);
        return Status::ok();
    }

    Status start() override { return for_all(&Source::start); }
    void stop() override { for_all(&Source::stop); }

    Status read() override {
        bool has_worked = false;
        for (const auto& source : sources_) {
            has_worked = source->read() || has_worked;
        }
        context_->streams.flush();
        return has_worked ? Status::ok() : Status::nothing();
    }

    Status restate() override {
        context_->streams.restate();
        return for_all(&Source::restate);
    }

    void close() override {
        sources_.clear();
        context_.reset();
    }

private:
    /// Null is a source that this capture cannot have.
    void add(std::unique_ptr<Source> source) {
        if (source) {
            sources_.push_back(std::move(source));
        }
    }

    Status for_all(void (Source::*call)()) {
        for (const auto& source : sources_) {
            (*source.*call)();
        }
        return Status::ok();
    }

    std::optional<Context> context_;
    std::vector<std::unique_ptr<Source>> sources_;
};

} // namespace
} // namespace gharial::annotate

GHARIAL_PROVIDER(gharial::annotate::Annotate, .title = "Annotations", .version = GHARIAL_VERSION,
                 .flags = GHARIAL_PROVIDER_ALWAYS_OPEN)
