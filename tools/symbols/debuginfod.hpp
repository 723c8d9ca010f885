#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace gharial::tools {

/// The servers in DEBUGINFOD_URLS. Their client library, which brings libcurl, is loaded only for those who use it.
class Debuginfod {
public:
    enum class Kind { executable, debug_file };

    Debuginfod();

    bool available() const { return client_ != nullptr; }

    /// The file's path in the client's cache; empty if no server has it.
    std::string fetch(Kind kind, std::string_view build_id) const;

private:
    using Find = int (*)(void* client, const unsigned char* build_id, int size, char** path);

    std::unique_ptr<void, void (*)(void*)> client_{nullptr, nullptr};
    Find find_executable_ = nullptr;
    Find find_debug_file_ = nullptr;
};

} // namespace gharial::tools
