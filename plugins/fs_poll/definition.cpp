#include "plugins/fs_poll/definition.hpp"

#include <gharial/regex/matcher.hpp>

#include <gharial/file_source.hpp>
#include <gharial/parse.hpp>

namespace gharial::fs_poll {
namespace {

/// gatord reads a group as C does, so a leading zero means octal.
Reading number_in_group(std::string_view group) {
    group = trim(group);
    const bool leading_zero = group.starts_with('0') || group.starts_with("-0") || group.starts_with("+0");
    if (const auto octal = leading_zero ? to_integer(group, 8) : std::nullopt) {
        return Reading::integer(*octal);
    }
    const Reading reading = Reading::number_in(group);
    return reading.has_value() ? reading : Reading::gap("has no number in the first group of the regex");
}

class RegexSource : public FileSource {
public:
    RegexSource(std::string path, regex::RegexProgram program)
        : FileSource(std::move(path)), matcher_(std::move(program)) {}

private:
    Reading decode(std::string_view text) override {
        const std::optional<std::string_view> group = matcher_.search(text);
        if (!group) {
            return Reading::gap("does not match the regex");
        }
        return matcher_.has_group() ? number_in_group(*group) : Reading::integer(1);
    }

    regex::RegexMatcher matcher_;
};

} // namespace

Definition::Definition(std::string_view counter, const Attributes& attributes)
    : counter_(counter), path_(attributes.find("path").value_or("")) {
    if (path_.empty()) {
        throw std::invalid_argument("it has no path; add path=\"/the/file/to/read\"");
    }
    if (!path_.starts_with('/')) {
        throw std::invalid_argument("its path, " + path_ + ", must start with /");
    }
    if (const std::string_view pattern = attributes.find("regex").value_or(""); !pattern.empty()) {
        try {
            regex_ = regex::compile_regex(pattern);
        } catch (const std::invalid_argument& fault) {
            throw std::invalid_argument(std::string("its regex is not valid: ") + fault.what());
        }
    }
}

std::unique_ptr<Source> Definition::make_source() const {
    if (regex_) {
        return std::make_unique<RegexSource>(path_, *regex_);
    }
    return std::make_unique<FileSource>(path_);
}

} // namespace gharial::fs_poll
