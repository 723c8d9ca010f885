#pragma once

#include <gharial/annotate_wire/message.hpp>

#include <map>
#include <string>
#include <tuple>

namespace gharial::annotate {

/// The latest message that defines each channel, group, counter, track or view of one thread or process.
class Definitions {
public:
    using Key = std::tuple<annotate_wire::Type, std::int32_t, std::int32_t>; ///< the type, the view and the id

    /// False if it says nothing new, or would take more than `room` more bytes.
    bool keep(const annotate_wire::Message& message, std::string_view body, std::size_t room) {
        constexpr std::size_t overhead = 96;
        const Key key{message.type, message.view, message.id};
        const auto known = bodies_.find(key);
        const std::size_t freed = known != bodies_.end() ? known->second.size() + overhead : 0;
        if ((freed != 0 && known->second == body) || body.size() + overhead > room + freed) {
            return false;
        }
        bytes_ += body.size() + overhead - freed;
        std::string(body).swap(bodies_[key]);
        return true;
    }

    const std::map<Key, std::string>& bodies() const { return bodies_; }
    std::size_t bytes() const { return bytes_; }

private:
    std::map<Key, std::string> bodies_;
    std::size_t bytes_ = 0;
};

} // namespace gharial::annotate
