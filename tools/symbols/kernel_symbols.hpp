#pragma once

#include "tools/capture/sink.hpp"

#include <optional>

namespace gharial::tools {

/// The kernel's symbols, as the capture recorded them.
class KernelSymbols final : public Sink {
public:
    struct Match {
        std::string_view name;   ///< empty if there is none
        std::string_view module; ///< "[ext4]"; empty for the kernel itself
    };

    void on_kernel_symbols(std::string_view lines) override;
    void on_kernel_build_id(std::string_view id) override { build_id_ = id; }

    Match find(std::uint64_t address);

    /// Of a symbol of the kernel itself.
    std::optional<std::uint64_t> address_of(std::string_view name) const;

    bool empty() const { return entries_.empty(); }
    /// The kernel listed its symbols, but gave zero for each address.
    bool hidden() const { return empty() && has_zeros_; }
    const std::string& build_id() const { return build_id_; }

private:
    struct Entry {
        std::uint64_t address;
        std::size_t text_offset; ///< of "name\t[module]"
        std::uint32_t text_size;
        bool is_code;
    };

    Match describe(const Entry& entry) const;

    std::vector<Entry> entries_;
    std::string text_;
    std::string build_id_;
    bool has_zeros_ = false;
    bool sorted_ = true;
};

} // namespace gharial::tools
