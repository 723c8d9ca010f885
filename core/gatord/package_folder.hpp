#pragma once

#include "core/base/console.hpp"
#include "core/record/android_program.hpp"

namespace gharial::core {

/// A new folder among a debuggable package's data, reached through run-as. Each function throws Error.
class PackageFolder {
public:
    PackageFolder(std::string package, Console& console);
    PackageFolder(const PackageFolder&) = delete;
    PackageFolder& operator=(const PackageFolder&) = delete;
    /// Removes it, unless it is kept.
    ~PackageFolder();

    /// From the package's data folder, where run-as starts a program.
    std::string path_of(std::string_view name) const;

    void put(std::string_view name, int file) const;
    void get(std::string_view name, int file) const;
    std::string text_of(std::string_view name) const;
    std::vector<std::string> names_under(std::string_view folder) const;
    void keep() { is_kept_ = true; }

private:
    std::string run(std::vector<std::string> words, const std::string& failure, ProgramFiles files = {}) const;

    std::string package_;
    std::string path_;
    Console& console_;
    bool is_kept_ = false;
};

} // namespace gharial::core
