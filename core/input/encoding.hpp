#pragma once

#include <string>
#include <string_view>

namespace gharial::core {

/// UTF-8, UTF-16 or XML that declares ISO-8859-1, as UTF-8 with "\n" line ends and no BOM. The parsers' own decoding
/// would lose the line numbers, and iconv needs modules that small boards leave out. Throws Error.
std::string decode_text(std::string_view bytes, const std::string& source);

} // namespace gharial::core
