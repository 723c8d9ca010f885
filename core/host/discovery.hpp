#pragma once

#include "core/host/notes.hpp"

namespace gharial::core {

/// Where the parts of this copy of gharial are, whether it is installed or only built.
struct Installation {
    /// Throws Error.
    static Installation of_this_program();

    std::string program;
    std::string bin_directory;
    std::string lib_directory; ///< lib/gharial
};

struct ProviderFile {
    std::string name;
    std::string path;
    bool is_stock = false;
    bool is_linked = false; ///< into this program, which `path` then names
};

/// In name order. Of two with one name, the first found wins: in `directories`, then plugins, then stock providers.
std::vector<ProviderFile> find_providers(const Installation& installation, const std::vector<std::string>& directories,
                                         Notes& notes);

} // namespace gharial::core
