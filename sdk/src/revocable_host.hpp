#pragma once

#include <gharial/host.hpp>

#include <atomic>

namespace gharial::detail {

/// The host's files, for threads that may still be running when the host's table has gone.
class RevocableHost {
public:
    explicit RevocableHost(const Host& real);
    RevocableHost(const RevocableHost&) = delete;
    RevocableHost& operator=(const RevocableHost&) = delete;

    const Host& host() const { return host_; }

    /// Later calls fail with ECANCELED.
    void revoke() { revoked_ = true; }

    /// The capture's clock.
    static std::uint64_t now();

private:
    template <auto function, typename Result, typename... Arguments>
    static Result forward(const gharial_host* table, Arguments... arguments);
    static const void* extension(const gharial_host* table, const char* id);

    const gharial_host* real_;
    const gharial_host_system* seam_;
    std::string root_;
    std::atomic<bool> revoked_ = false;
    gharial_host table_;
    Host host_;
};

} // namespace gharial::detail
