#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace gharial {

/// Writes events XML for counters that are found at run time. Any text is safe in it.
class EventsXml {
public:
    /// Names and values. One with an empty value is left out.
    using AttributeList = std::initializer_list<std::pair<std::string_view, std::string_view>>;

    /// Later events go in this category.
    void begin_category(std::string_view name, AttributeList attributes = {});
    void add_event(AttributeList attributes);

    std::string text() const;

private:
    void append(AttributeList attributes);

    std::string body_;
    bool in_category_ = false;
};

} // namespace gharial
