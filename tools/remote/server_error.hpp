#pragma once

#include "core/base/error.hpp"

namespace gharial::tools {

/// The server itself said that its capture has failed.
class ServerError : public core::Error {
public:
    using Error::Error;
};

/// The server cannot be reached, has gone or is busy, so a later try may succeed.
class LinkError : public core::Error {
public:
    using Error::Error;
};

} // namespace gharial::tools
