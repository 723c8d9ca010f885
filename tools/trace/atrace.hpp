#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace gharial::tools {

/// One of the forms that Android's atrace writes to trace_marker.
struct AtraceMarker {
    enum class Form : std::uint8_t {
        begin,       ///< B|pid|name
        end,         ///< E or E|pid
        async_begin, ///< S|pid|name|cookie or G|pid|track|name|cookie
        async_end,   ///< F|pid|name|cookie or H|pid|track|cookie
        counter,     ///< C|pid|name|value
    };

    Form form = Form::end;
    std::int32_t pid = -1;
    std::string_view name;
    std::string_view track;  ///< with the process and the cookie, it pairs an async begin and end
    std::string_view number; ///< the cookie or the value
};

/// Nothing for any other text.
std::optional<AtraceMarker> parse_atrace(std::string_view text);

} // namespace gharial::tools
