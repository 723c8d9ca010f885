#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gharial::tools {

/// One word that a POSIX shell reads back as `text`. So do fish and csh, for which \ and ! are special inside quotes.
inline std::string shell_word(std::string_view text) {
    std::string word = "'";
    for (const char letter : text) {
        const bool is_special = letter == '\'' || letter == '\\' || letter == '!';
        word += is_special ? std::string{'\'', '\\', letter, '\''} : std::string(1, letter);
    }
    return word + "'";
}

inline std::string shell_words(const std::vector<std::string>& texts) {
    std::string line;
    for (const std::string& text : texts) {
        line.append(line.empty() ? "" : " ").append(shell_word(text));
    }
    return line;
}

} // namespace gharial::tools
