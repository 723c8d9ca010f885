#pragma once

#include <gharial/regex/program.hpp>

#include <gharial/request.hpp>
#include <gharial/source.hpp>

#include <memory>
#include <optional>

namespace gharial::fs_poll {

/// One of the user's counters: where its number is.
class Definition {
public:
    /// Throws std::invalid_argument with what the user should change.
    Definition(std::string_view counter, const Attributes& attributes);

    /// The counter and its path, for messages.
    std::string label() const { return counter_ + ": " + path_; }
    const std::string& counter() const { return counter_; }
    bool has_regex() const { return regex_.has_value(); }

    std::unique_ptr<Source> make_source() const;

private:
    std::string counter_;
    std::string path_;
    std::optional<regex::RegexProgram> regex_;
};

} // namespace gharial::fs_poll
