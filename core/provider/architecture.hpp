#pragma once

// What a plugin's ELF header says about where it can run.

#include <optional>
#include <string>

namespace gharial::core {

/// "it is built for arm64, and this gharial for x86-64". Empty if they are the same, or either is not known.
std::string architecture_mismatch(const std::string& plugin);

/// 32 or 64, if the plugin is for this processor's other word size.
std::optional<int> other_word_size(const std::string& plugin);

} // namespace gharial::core
