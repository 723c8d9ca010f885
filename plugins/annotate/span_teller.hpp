#pragma once

#include <gharial/annotate_wire/message.hpp>
#include <gharial/annotate_wire/stream.hpp>
#include <gharial/host.hpp>

#include <map>
#include <tuple>

namespace gharial::annotate {

/// The host does not look inside streams, so this tells the flight recorder's triggers of each span that ends in one.
class SpanTeller {
public:
    explicit SpanTeller(const Host& host) : host_(host) {}

    void add(const annotate_wire::Hello& from, const annotate_wire::Message& message);
    void end_thread(const annotate_wire::Hello& thread);

private:
    /// Whether it is a job, its process, its thread or view, and its channel or number.
    using Key = std::tuple<bool, std::int32_t, std::int32_t, std::int32_t>;

    struct Open {
        std::uint64_t time = 0;
        std::string name;
    };

    void begin(const Key& key, Open span);
    void end(const Key& key, std::uint64_t time);
    void tell(const Open& span, std::uint64_t end) const;

    const Host& host_;
    std::map<Key, Open> open_;
};

} // namespace gharial::annotate
