#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace gharial::tools {

/// A private view of part of a file, which outlives the descriptor. Writes to it do not reach the file.
class MappedBytes {
public:
    MappedBytes() = default;
    /// `offset` is a multiple of the page size. The result is empty if the file cannot be mapped.
    MappedBytes(int descriptor, std::uint64_t offset, std::uint64_t size);

    char* data() const { return bytes_.get(); }
    std::size_t size() const { return bytes_ ? bytes_.get_deleter().size : 0; }
    std::string_view text() const { return {data(), size()}; }

private:
    struct Unmap {
        std::size_t size;
        void operator()(char* bytes) const;
    };

    std::unique_ptr<char, Unmap> bytes_{nullptr, Unmap{0}};
};

} // namespace gharial::tools
