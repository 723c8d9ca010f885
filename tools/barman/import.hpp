#pragma once

#include <string>
#include <vector>

namespace gharial::tools::barman {

struct ImportRequest {
    std::string dump;
    std::vector<std::string> images;
    std::string output = "gharial.apc";
    bool may_replace = false;
    bool compress = false;
};

struct ImportResult {
    std::string summary;
    std::vector<std::string> warnings; ///< the capture keeps them too
};

/// Throws Error, and then leaves nothing behind.
ImportResult import_dump(const ImportRequest& request);

} // namespace gharial::tools::barman
