#pragma once

#include <string_view>

namespace gharial::tools {

/// The page up to its data, with its styles and scripts. make_shell.cmake puts it together.
std::string_view page_shell();

} // namespace gharial::tools
