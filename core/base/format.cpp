#include "core/base/format.hpp"

#include <fmt/format.h>

namespace gharial::core {

std::string format_erased(fmt::string_view pattern, fmt::format_args arguments) {
    return fmt::vformat(pattern, arguments);
}

} // namespace gharial::core
