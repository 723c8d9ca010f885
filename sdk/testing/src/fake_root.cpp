#include "fake_root.hpp"

#include <ftw.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace gharial::testing {

std::string make_fake_root() {
    const char* parent = std::getenv("TMPDIR");
    std::string root = std::string(parent != nullptr && *parent != '\0' ? parent : "/tmp") + "/gharial-root-XXXXXX";
    if (::mkdtemp(root.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), "cannot make " + root);
    }
    return root;
}

void write_fake_file(const std::string& root, const std::string& path, const std::string& text) {
    const std::string whole = root + "/" + path;
    for (std::size_t slash = root.size(); slash != std::string::npos; slash = whole.find('/', slash + 1)) {
        ::mkdir(whole.substr(0, slash).c_str(), 0700);
    }
    // In place, so that a provider that keeps the file open sees the new text.
    std::FILE* file = std::fopen(whole.c_str(), "we");
    const bool is_written = file != nullptr && std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (file == nullptr || std::fclose(file) != 0 || !is_written) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + whole);
    }
}

void remove_fake_root(const std::string& root) noexcept {
    constexpr int most_descriptors = 16;
    const auto remove = [](const char* path, const struct stat* /*status*/, int /*kind*/, FTW* /*place*/) {
        return std::remove(path);
    };
    ::nftw(root.c_str(), remove, most_descriptors, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

} // namespace gharial::testing
