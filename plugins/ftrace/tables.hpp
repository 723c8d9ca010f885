#pragma once

// The data in events/ftrace.categories and events/syscalls.txt.

#include "plugins/ftrace/folder.hpp"

#include <map>

namespace gharial::ftrace {

/// The words on the indented lines under each heading.
using Sections = std::map<std::string, Words, std::less<>>;

/// The built-in ones, with what vendors' files add.
Sections load_categories(const Host& host);

using SyscallNames = std::map<int, std::string>;

/// For this kernel, which may be wider than the agent. Empty for an architecture that has no table.
SyscallNames load_syscall_names(bool is_64_bit_kernel);

} // namespace gharial::ftrace
