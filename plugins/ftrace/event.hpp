#pragma once

#include "plugins/ftrace/folder.hpp"

#include <map>
#include <optional>

namespace gharial::ftrace {

struct Field {
    std::size_t offset = 0;
    std::size_t size = 0;
};

/// From the text of a `format` file or of `header_page`.
std::optional<Field> find_field(std::string_view format, std::string_view name);

struct Event {
    std::string group;
    std::string name;
    std::uint32_t id = 0;
    std::string format;
    std::string probe; ///< "entry SYMBOL" or "return SYMBOL"

    Words filters;         ///< a hit must pass one of them
    bool is_whole = false; ///< someone wants every hit, whatever the filters say
    bool is_named = false; ///< its loss is reported, which that of a glob's or a category's is not

    std::string path() const { return group + "/" + name; }
    std::string file(const char* leaf) const { return "events/" + path() + "/" + leaf; }
    /// As the user wrote it.
    std::string title() const;
    bool has_kernel_addresses() const;
};

/// By "group/name".
using Events = std::map<std::string, Event>;

/// Adds it if it is not there yet. Null if this kernel lacks it.
Event* add_event(Events& events, const Folder& top, const std::string& group, const std::string& name);

} // namespace gharial::ftrace
