#pragma once

#include "core/base/error.hpp"
#include "tests/fuzz/input.hpp"
#include "tests/fuzz/target.hpp"

#include <gharial/parse.hpp>

#include <filesystem>
#include <fstream>

namespace gharial::fuzz {

/// One run's folder, for the parsers that read only files.
class Scratch {
public:
    Scratch() { require(::mkdtemp(root_.data()) != nullptr, "TMPDIR has room for a folder"); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::filesystem::remove_all(root_); }

    const std::string& root() const { return root_; }

    /// Returns the file's path.
    std::string write(std::string_view name, std::string_view bytes) const {
        const std::filesystem::path path = root_ + "/" + std::string(name);
        std::error_code ignored; // an input may name one path as both a file and a folder
        std::filesystem::create_directories(path.parent_path(), ignored);
        std::ofstream(path, std::ios::binary) << bytes;
        return path;
    }

    /// Parts up to an empty one, each a line with a path and then the file's text.
    void write_tree(std::string_view& input) const {
        for (std::string part = take_part(input); !part.empty(); part = take_part(input)) {
            std::string_view text = part;
            const std::string_view name = take_line(text);
            if (name.size() > 100 || name.find("..") != std::string_view::npos) {
                throw core::Error("a file must stay in its folder");
            }
            write(name, text);
        }
    }

private:
    std::string root_ = std::filesystem::temp_directory_path() / "gharial-fuzz-XXXXXX";
};

} // namespace gharial::fuzz
