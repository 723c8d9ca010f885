#pragma once

// The C++ face of the provider ABI. For counters that are only polled, gharial/polled.hpp is shorter.

#include <gharial/host.hpp>
#include <gharial/request.hpp>
#include <gharial/status.hpp>
#include <gharial/values.hpp>

#include <vector>

namespace gharial {

/// The size field is filled in for you.
using Option = gharial_option;

/// Derive from this, and name the class in GHARIAL_PROVIDER. Each function is the ABI's call of that name, and the
/// headers under gharial/abi give its rules. An exception becomes a failure, with its text as the reason.
class Provider {
public:
    explicit Provider(const Host& services) : host(services) {}
    Provider(const Provider&) = delete;
    Provider& operator=(const Provider&) = delete;
    virtual ~Provider() = default;

    virtual std::vector<Option> options() const { return {}; }
    virtual Status probe() { return Status::ok(); }
    virtual Status describe() = 0;
    virtual Status adopt(std::string_view /*counter*/, const Attributes& /*attributes*/) { return Status::nothing(); }
    virtual void run_checks() {}

    virtual Status open(Request& /*request*/) { return Status::ok(); }
    virtual Status start() { return Status::ok(); }
    virtual Status read() = 0;
    virtual Status restate() { return Status::nothing(); }
    virtual void stop() {}
    virtual void close() {}

protected:
    const Host& host;
};

struct ProviderInfo {
    const char* title = "";
    const char* version = "";
    std::uint32_t flags = 0;
    double default_rate = 0;
};

namespace detail {

using Factory = Provider* (*)(const Host&);
void* create_provider(const gharial_host* host, Factory factory);
gharial_provider make_table(const ProviderInfo& info, void* (*create)(const gharial_host*));

template <typename Class>
void* create(const gharial_host* host) {
    return create_provider(host, [](const Host& services) -> Provider* { return new Class(services); });
}

} // namespace detail
} // namespace gharial

/// Exports a Provider whose constructor takes a `const gharial::Host&`. The other arguments are a ProviderInfo's:
///
///     GHARIAL_PROVIDER(Fans, .title = "Fans", .version = "1.0")
#define GHARIAL_PROVIDER(Class, ...)                                                                                   \
    const gharial_provider* gharial_entry() {                                                                          \
        static const gharial_provider table =                                                                          \
            gharial::detail::make_table({__VA_ARGS__}, gharial::detail::create<Class>);                                \
        return &table;                                                                                                 \
    }
