#pragma once

#include <string>

namespace gharial::tools::plugin {

enum class Language { c, cpp };

/// Fills in the SDK's template, in a folder that is new or empty. Throws Error, and then leaves nothing behind.
void write_project(std::string folder, Language language);

} // namespace gharial::tools::plugin
