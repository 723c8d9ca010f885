#include "plugins/fs_poll/definition.hpp"

#include <gharial/source_provider.hpp>

#include <strings.h>

#include <algorithm>
#include <cerrno>

namespace gharial::fs_poll {
namespace {

constexpr double highest_rate = 1000;

bool is_filesystem_counter(std::string_view counter) {
    constexpr std::string_view prefix = "filesystem_";
    return counter.size() >= prefix.size() && ::strncasecmp(counter.data(), prefix.data(), prefix.size()) == 0;
}

std::string fix_for(const Definition& definition, const Reading& reading) {
    switch (reading.error_number) {
    case 0:
        return definition.has_regex() ? "check that the file answers, and that the regex's first group is its number"
                                      : "check that the file answers with one number, or add a regex that finds it";
    case EACCES:
    case EPERM: return "run as root, or let this user read the file";
    case ENOENT:
    case ENOTDIR:
    case EISDIR: return "correct the path, unless the file will appear during the capture";
    default: return "check the device or driver behind the file";
    }
}

class FsPoll : public SourceProvider {
public:
    using SourceProvider::SourceProvider;

    Status describe() override { return Status::ok(); }

    /// The file is not touched: it may block, or appear only when the capture has begun.
    Status adopt(std::string_view counter, const Attributes& attributes) override {
        if (!is_filesystem_counter(counter)) {
            return Status::nothing();
        }
        try {
            adopted_.emplace_back(counter, attributes);
        } catch (const std::invalid_argument& fault) {
            return Status::invalid(fault.what());
        }
        return Status::ok();
    }

    void run_checks() override {
        if (adopted_.empty()) {
            host.check_passed("polled files", "none are defined; an events file (-E) can add filesystem_* counters");
            return;
        }
        std::vector<std::unique_ptr<Source>> sources;
        sources.reserve(adopted_.size());
        for (const Definition& definition : adopted_) {
            sources.push_back(definition.make_source());
        }
        const std::vector<Reading> readings = read_once(host, std::move(sources));
        for (std::size_t index = 0; index < adopted_.size(); ++index) {
            const Definition& definition = adopted_[index];
            if (readings[index].has_value()) {
                host.check_passed(definition.counter(), definition.label() + " gives a number");
            } else {
                host.check_limited(definition.counter(), definition.label() + " " + readings[index].explanation(),
                                   fix_for(definition, readings[index]));
            }
        }
    }

    Status open(Request& request) override {
        std::vector<PolledSource> sources;
        for (std::uint32_t index = 0; index < request.counters().size(); ++index) {
            gharial_counter& counter = *request.counters()[index];
            if (counter.sample_period != 0) {
                request.refuse(counter, "it is polled, so it cannot trigger samples");
            } else {
                const Definition definition(counter.name, Attributes(counter));
                sources.push_back({index, definition.label(), definition.make_source()});
            }
        }
        request.grant_rate(std::min(request.rate(), highest_rate));
        start_polling(request.rate(), std::move(sources));
        return Status::ok();
    }

private:
    std::vector<Definition> adopted_;
};

} // namespace
} // namespace gharial::fs_poll

GHARIAL_PROVIDER(gharial::fs_poll::FsPoll, .title = "Polled files", .version = GHARIAL_VERSION, .default_rate = 10)
