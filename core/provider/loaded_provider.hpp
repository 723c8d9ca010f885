#pragma once

#include "core/provider/open_request.hpp"
#include "core/provider/services.hpp"

namespace gharial::core {

/// Makes the ABI's calls in their order, from create to destroy.
class LoadedProvider {
public:
    /// Throws Error.
    LoadedProvider(const std::string& path, Services& services);
    LoadedProvider(const LoadedProvider&) = delete;
    LoadedProvider& operator=(const LoadedProvider&) = delete;
    ~LoadedProvider();

    message::Loaded introduce();
    message::Described describe(const message::Describe& request);
    message::Adopted adopt(const message::Adopt& request);
    message::Checked run_checks();

    message::Opened open(message::Open request, RingWriter ring);
    message::Started start();
    /// Returns at once unless it has started.
    void read_until_message();
    void restate();
    message::Stopped stop();

private:
    template <typename Table>
    Table extension(const char* id) const;
    /// Makes a call, unless the provider lacks it.
    template <typename Function, typename... Arguments>
    message::Answer call(Function function, Arguments... arguments);

    void read();
    void close();

    Services& services_;
    gharial_provider table_;
    void* self_ = nullptr;

    std::optional<OpenRequest> request_; ///< while open
    bool has_started_ = false;
    bool has_read_ = false;
    std::optional<std::string> read_failure_;
};

} // namespace gharial::core
