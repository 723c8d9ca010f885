#pragma once

#include <string>
#include <vector>

namespace gharial::core {

/// A question about the machine: `gharial list` or `gharial doctor`.
struct Query {
    enum class Kind { list, doctor };

    Kind kind = Kind::list;
    bool json = false;
    bool verbose = false;
    std::vector<std::string> patterns; ///< of list
};

} // namespace gharial::core
