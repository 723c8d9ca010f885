#pragma once

// The checks that only read the file, and so work for any architecture.

#include "tools/plugin/findings.hpp"
#include "tools/plugin/linkage.hpp"

namespace gharial::tools::plugin {

/// The newest version that may be needed of each family of symbol versions, such as GLIBC.
class LibcFloor {
public:
    /// The SDK's.
    LibcFloor();

    /// "GLIBC_2.31" takes the place of that family's. Throws UsageError.
    void set(std::string_view version);
    /// The family's floor, if `version` is beyond it.
    std::optional<std::string> passed_by(std::string_view version) const;
    std::string text() const;

private:
    std::map<std::string, std::string, std::less<>> by_family_;
};

Finding check_exports(const Linkage& linkage);
std::vector<Finding> check_libc_floor(const Linkage& linkage, const LibcFloor& floor);

/// The first few, readable, and how many more there are.
std::string symbols_text(const std::vector<std::string>& names);

} // namespace gharial::tools::plugin
