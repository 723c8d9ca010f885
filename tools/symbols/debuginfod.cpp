#include "tools/symbols/debuginfod.hpp"

#include "core/base/unique_fd.hpp"

#include <dlfcn.h>

#include <cstdlib>

namespace gharial::tools {

Debuginfod::Debuginfod() {
    // It is never unloaded: libcurl and its TLS library leave handlers behind.
    void* library = ::dlopen("libdebuginfod.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        return;
    }
    const auto begin = reinterpret_cast<void* (*)()>(::dlsym(library, "debuginfod_begin"));
    const auto end = reinterpret_cast<void (*)(void*)>(::dlsym(library, "debuginfod_end"));
    find_executable_ = reinterpret_cast<Find>(::dlsym(library, "debuginfod_find_executable"));
    find_debug_file_ = reinterpret_cast<Find>(::dlsym(library, "debuginfod_find_debuginfo"));
    if (begin != nullptr && end != nullptr && find_executable_ != nullptr && find_debug_file_ != nullptr) {
        client_ = {begin(), end};
    }
}

std::string Debuginfod::fetch(Kind kind, std::string_view build_id) const {
    // To the library, a size of 0 means that the id is text.
    if (!available() || build_id.empty()) {
        return {};
    }
    char* path = nullptr;
    const Find find = kind == Kind::executable ? find_executable_ : find_debug_file_;
    const core::UniqueFd file(find(client_.get(), reinterpret_cast<const unsigned char*>(build_id.data()),
                                   static_cast<int>(build_id.size()), &path));
    const std::unique_ptr<char, decltype(&std::free)> owned(path, std::free);
    return file && path != nullptr ? path : "";
}

} // namespace gharial::tools
