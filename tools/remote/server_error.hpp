#pragma once

#include "core/base/error.hpp"

namespace gharial::tools {

/// The server itself said that its capture has failed.
class ServerError : public core::Error {
public:
    using Error::Error;
};

} // namespace gharial::tools
