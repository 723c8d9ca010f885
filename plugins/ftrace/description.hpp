#pragma once

#include "plugins/ftrace/event.hpp"
#include "plugins/ftrace/page.hpp"
#include "plugins/ftrace/selection.hpp"

namespace gharial::ftrace {

/// What a reader needs, and a `format` file does not say. Only in open.
void set_attributes(const Host& host, const Events& events, const PageLayout& layout, int cpus);
void set_syscall_attributes(const Host& host, const Events& events, const Selection& selection, SyscallNames names);
/// The kernel's constant strings, if an event may point to one.
void set_string_attributes(const Folder& top, const Events& events);
/// The threads that events were limited to at the start; none for the whole system.
void set_thread_attributes(const Host& host, const std::set<std::int64_t>& tids);

void declare_formats(const Folder& buffer, const Events& events);

} // namespace gharial::ftrace
