#pragma once

// Formulas over mnemonics. The host evaluates them; here they are only checked and renamed.

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace gharial::pmu {

using Renamer = std::function<std::optional<std::string>(std::string_view name)>;

/// The formula with each name replaced, or nothing if `rename` gives nothing for one. Throws SyntaxError.
std::optional<std::string> rename_inputs(std::string_view formula, const Renamer& rename);

} // namespace gharial::pmu
