#pragma once

#include <gharial/abi/provider.h>

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gharial {

/// The attributes of an <event>, by lower-case name.
class Attributes {
public:
    explicit Attributes(std::span<const gharial_attribute> all) : all_(all) {}
    explicit Attributes(const gharial_counter& counter) : all_(counter.attributes, counter.attribute_count) {}

    std::optional<std::string_view> find(std::string_view name) const {
        for (const gharial_attribute& attribute : all_) {
            if (attribute.name == name) {
                return attribute.value;
            }
        }
        return std::nullopt;
    }

private:
    std::span<const gharial_attribute> all_;
};

/// What the user asked of one provider, and the provider's answers. It lives until close returns.
class Request {
public:
    explicit Request(gharial_request& request) : request_(request) {}

    /// A value's `counter` is its index here.
    std::span<gharial_counter* const> counters() const { return {request_.counters, request_.counter_count}; }
    std::span<const std::int32_t> pids() const { return {request_.pids, request_.pid_count}; }
    bool system_wide() const { return (request_.flags & GHARIAL_REQUEST_SYSTEM_WIDE) != 0; }
    /// pids()[0] is the user's command, held before its exec until after start.
    bool launched() const { return (request_.flags & GHARIAL_REQUEST_LAUNCHED) != 0; }
    /// The reader may know only what gatord sends.
    bool plain_apc() const { return (request_.flags & GHARIAL_REQUEST_PLAIN_APC) != 0; }
    /// Only the last seconds are kept.
    bool flight() const { return (request_.flags & GHARIAL_REQUEST_FLIGHT) != 0; }
    /// Its last process died during this capture, perhaps without close.
    bool restarted() const { return (request_.flags & GHARIAL_REQUEST_RESTARTED) != 0; }

    double rate() const { return request_.rate; }
    void grant_rate(double reads_a_second) { request_.rate = reads_a_second; }

    void refuse(gharial_counter& counter, std::string reason) {
        counter.grant = GHARIAL_GRANT_REFUSED;
        counter.reason = reasons_.emplace_back(std::move(reason)).c_str();
    }

private:
    gharial_request& request_;
    std::deque<std::string> reasons_;
};

} // namespace gharial
