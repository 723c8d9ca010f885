#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace gharial::core {

/// Where the user wrote something: a file and line, or a flag.
struct Origin {
    std::string source;
    int line = 0; ///< from 1; 0 where there is none

    /// "board.yaml:3", "board.yaml" or "-C".
    std::string text() const;
};

/// A fault whose message is fit to show the user as it is. Only main catches it to exit.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message) : std::runtime_error(message) {}
    Error(const Origin& origin, std::string_view message);
};

/// "ACTION: No such file or directory".
Error system_failure(std::string_view action, int error_number);

} // namespace gharial::core
