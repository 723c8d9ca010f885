#include "core/base/error.hpp"

#include "core/base/format.hpp"

#include <system_error>

namespace gharial::core {

std::string Origin::text() const {
    return line > 0 ? formatted("{}:{}", source, line) : source;
}

Error::Error(const Origin& origin, std::string_view message)
    : std::runtime_error(origin.source.empty() ? std::string(message) : formatted("{}: {}", origin.text(), message)) {}

Error system_failure(std::string_view action, int error_number) {
    return Error(formatted("{}: {}", action, std::generic_category().message(error_number)));
}

} // namespace gharial::core
