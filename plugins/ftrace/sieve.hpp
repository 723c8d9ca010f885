#pragma once

// What the kernel cannot filter for us.

#include "plugins/ftrace/page.hpp"
#include "plugins/ftrace/selection.hpp"

namespace gharial::ftrace {

/// The first rule whose prefix fits decides: `!` drops, and `*` stands for a number. Text that fits none is kept only
/// if every rule is one that drops.
bool keeps_marker(const Words& rules, std::string_view text);

/// Passes these events alone. Markers must also pass the rules, and system calls must be among `syscalls` unless the
/// event wants more than those.
EventTest make_sieve(const Events& events, const Words& marker_rules, const Selection& selection);

/// Whether all that the event wants is the chosen system calls.
bool wants_only_syscalls(const Event& event, const Selection& selection);

} // namespace gharial::ftrace
