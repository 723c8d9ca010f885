#pragma once

#include "tools/export/gzip_file.hpp"
#include "tools/export/proto_message.hpp"
#include "tools/report/catalog.hpp"

#include <span>

namespace gharial::tools {

/// A profile's strings, functions, locations and mappings. All but the mappings are written when first asked for.
class PprofTables {
public:
    PprofTables(const Catalog& catalog, GzipFile& file);

    std::uint64_t string(std::string_view text);
    /// Innermost first.
    std::vector<std::uint64_t> locations(StackId stack);
    void finish();

    /// A field of the profile itself.
    void write(std::uint32_t field, const ProtoMessage& message);

private:
    /// `frames` are those of one address.
    std::uint64_t location(std::span<const FrameId> frames);
    std::uint64_t function(std::string_view name, std::string_view binary, std::string_view file);
    void write_mapping(std::uint64_t id, const MappedRegion& region);

    const Catalog& catalog_;
    GzipFile& file_;
    std::map<std::string, std::uint64_t, std::less<>> strings_;
    std::map<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>, std::uint64_t> functions_;
    std::map<std::vector<FrameId>, std::uint64_t> locations_;
    std::set<std::uint32_t> regions_;
    MappedRegion kernel_{.path = "[kernel.kallsyms]", .start = ~std::uint64_t{0}};
};

} // namespace gharial::tools
