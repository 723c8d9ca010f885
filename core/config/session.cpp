#include "core/config/session.hpp"

#include "core/base/text.hpp"
#include "core/config/session_xml.hpp"
#include "core/config/session_yaml.hpp"
#include "core/input/text_file.hpp"

#include <gharial/parse.hpp>

namespace gharial::core {

std::vector<std::string> apply_session_file(const std::string& path, Session& session) {
    const std::string text = read_text_file(path);
    const std::string_view content = trim(text);
    // On a copy, so that a refused file changes nothing.
    Session result = session;
    std::vector<std::string> warnings;
    if (content.starts_with('<') && !content.starts_with("<<")) {
        warnings = apply_session_xml(text, printable(path), result);
    } else {
        apply_session_yaml(text, path, result);
    }
    session = std::move(result);
    return warnings;
}

} // namespace gharial::core
