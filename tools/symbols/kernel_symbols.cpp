#include "tools/symbols/kernel_symbols.hpp"

#include "core/apc/kallsyms.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <utility>

namespace gharial::tools {

void KernelSymbols::on_kernel_symbols(std::string_view lines) {
    while (!lines.empty()) {
        const auto symbol = core::parse_kernel_symbol(take_line(lines));
        if (!symbol) {
            continue;
        }
        if (symbol->address == 0) {
            has_zeros_ = true;
            continue;
        }
        entries_.push_back(
            {symbol->address, text_.size(), static_cast<std::uint32_t>(symbol->text.size()), symbol->is_code()});
        text_ += symbol->text;
        sorted_ = false;
    }
}

KernelSymbols::Match KernelSymbols::describe(const Entry& entry) const {
    std::string_view text(text_.data() + entry.text_offset, entry.text_size);
    const std::string_view name = take_word(text);
    return {name, trim(text)};
}

std::optional<std::uint64_t> KernelSymbols::address_of(std::string_view name) const {
    const auto found = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
        return std::string_view(text_.data() + entry.text_offset, entry.text_size) == name;
    });
    return found == entries_.end() ? std::nullopt : std::optional(found->address);
}

KernelSymbols::Match KernelSymbols::find(std::uint64_t address) {
    if (!std::exchange(sorted_, true)) {
        // Of the names for one address the last wins, as in perf.
        std::stable_sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
            return a.address != b.address ? a.address < b.address : !a.is_code && b.is_code;
        });
    }
    const auto next = std::partition_point(entries_.begin(), entries_.end(),
                                           [&](const Entry& entry) { return entry.address <= address; });
    if (next == entries_.begin() || !(next - 1)->is_code) {
        return {};
    }
    const Entry& entry = *(next - 1);
    const Match match = describe(entry);
    // kallsyms has no sizes. The last symbol of a module, or of a list that was cut, must not claim all that follows.
    constexpr std::uint64_t longest_function = 1U << 20U;
    constexpr std::uint64_t longest_last_function = 4096;
    const bool is_last = next == entries_.end() || describe(*next).module != match.module;
    return address - entry.address < (is_last ? longest_last_function : longest_function) ? match : Match{};
}

} // namespace gharial::tools
