#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gharial::tools {

/// A rule such as "span.p99:frame*:+10%,2ms".
struct Threshold {
    enum class Subject { capture, function, counter, span };

    struct Limit {
        double size = 0;
        std::string units; ///< as written; "%" is relative to A
    };

    std::string text;
    Subject subject = Subject::capture;
    std::string measure;
    std::string glob;
    bool on_rise = false;
    bool on_fall = false;
    std::vector<Limit> limits; ///< a change must pass them all
};

/// Throws an Error that says what is wrong with it.
Threshold parse_threshold(const std::string& text);

std::string_view name_of(Threshold::Subject subject);

} // namespace gharial::tools
