#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gharial::annotate_wire {

enum class Type : std::uint8_t {
    text = 1,
    coloured_text,
    channel_name,
    group_name,
    image,
    marker,
    coloured_marker,
    counter,
    counter_value,
    activity_switch,
    track,
    job,
    view_name,
    job_start,
    job_dependencies,
    job_stop,
};

/// 0xRRGGBB. Nothing leaves the choice to the viewer.
using Colour = std::optional<std::uint32_t>;

/// As an id: there is none.
constexpr std::int32_t no_id = -1;

struct Counter {
    enum Class : std::uint8_t { delta = 1, absolute, activity, incident };

    struct Activity {
        std::string_view name;
        Colour colour;
    };

    std::string_view title;
    std::string_view name;
    std::string_view units;
    std::int32_t value_class = delta;
    std::uint32_t divisor = 1;
    std::int32_t cores = 0;
    bool per_cpu = false;
    std::vector<Activity> activities; ///< a switch numbers them from 1
};

/// Any message. Each type fills the fields that it has, and the views point into its body.
struct Message {
    Type type = Type::text;
    std::optional<std::int64_t> time; ///< absolute CLOCK_MONOTONIC_RAW
    std::int32_t id = 0;              ///< of the channel, group, counter, track or job
    std::int32_t parent = no_id;      ///< a channel's group, or the track above a track or job
    std::int32_t view = 0;
    std::int32_t core = 0;
    std::int32_t tid = no_id;
    std::int64_t value = 0; ///< a counter's, an activity's number, or a job's duration
    Colour colour;
    std::string_view text; ///< a counter's description
    std::string_view image;
    std::vector<std::int32_t> dependencies; ///< the primary one first
    Counter counter;
};

/// Nothing if the type is unknown, or the body does not fit it exactly.
std::optional<Message> decode(std::uint8_t type, std::string_view body);

/// It names something that later messages refer to.
constexpr bool is_definition(Type type) {
    return type == Type::channel_name || type == Type::group_name || type == Type::counter || type == Type::track ||
           type == Type::view_name;
}

} // namespace gharial::annotate_wire
