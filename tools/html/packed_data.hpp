#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace gharial::tools {

/// Columns of numbers, as page/unpack.js reads them. Like values lie together, so they compress well.
class PackedColumns {
public:
    class Column {
    public:
        void add(std::uint64_t value);
        void add_float(double value);

    private:
        friend class PackedColumns;
        std::string bytes_;
        std::size_t count_ = 0;
    };

    /// Made on first use. The reference lasts.
    Column& operator[](const std::string& name) { return columns_[name]; }

    /// The offset and the count of each.
    std::map<std::string, std::vector<std::size_t>> layout() const;

    /// A line of JSON and then the columns, compressed, in base64: so no name from a capture is ever in the markup.
    std::string text_with(std::string header) const;

private:
    std::map<std::string, Column> columns_;
};

std::string base64_of(std::string_view bytes);

} // namespace gharial::tools
