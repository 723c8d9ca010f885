#pragma once

#include "core/base/error.hpp"

namespace gharial::core {

/// The command line is wrong in itself, whatever the files and the machine are.
class UsageError : public Error {
public:
    using Error::Error;
};

/// For code that reads only the command line, with parsers that files use too.
template <typename Read>
auto from_command_line(Read read) {
    try {
        return read();
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

/// For a conflict of which a session file may have given one side.
[[noreturn]] inline void refuse_conflict(bool is_all_in_flags, const std::string& message) {
    if (is_all_in_flags) {
        throw UsageError(message);
    }
    throw Error(message);
}

inline int exit_status_for(const std::exception& error) {
    return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
}

} // namespace gharial::core
