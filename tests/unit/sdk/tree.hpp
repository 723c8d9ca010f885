#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace gharial::testing {

/// A temporary folder that stands in for a machine's root.
class Tree {
public:
    Tree() : root_(std::filesystem::temp_directory_path() / "gharial-sdk-XXXXXX") {
        if (::mkdtemp(root_.data()) == nullptr) {
            throw std::runtime_error("cannot make " + root_);
        }
    }
    Tree(const Tree&) = delete;
    Tree& operator=(const Tree&) = delete;
    ~Tree() {
        std::error_code ignored;
        std::filesystem::remove_all(root_, ignored);
    }

    const std::string& root() const { return root_; }

    void write(const std::string& path, const std::string& text) const {
        std::filesystem::create_directories(std::filesystem::path(root_ + path).parent_path());
        std::ofstream(root_ + path) << text;
    }

private:
    std::string root_;
};

} // namespace gharial::testing
