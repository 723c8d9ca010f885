#pragma once

#include <optional>
#include <string>

namespace gharial {

/// Where this user's captures share locked files: /run/gharial for root, else `gharial` in the user's runtime
/// directory, else /tmp/gharial-UID. $GHARIAL_RUNTIME_DIR replaces all three. It is made if it is missing. Nothing,
/// with errno set, if that fails or another user could write to it.
std::optional<std::string> runtime_directory();

} // namespace gharial
