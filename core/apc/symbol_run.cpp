#include "core/apc/symbol_run.hpp"

#include "core/base/format.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <utility>

namespace gharial::core {

SymbolRun::SymbolRun(std::vector<KernelSymbol> symbols) {
    const auto by_address = [](const KernelSymbol& a, const KernelSymbol& b) { return a.address < b.address; };
    if (!std::is_sorted(symbols.begin(), symbols.end(), by_address)) {
        std::stable_sort(symbols.begin(), symbols.end(), by_address);
    }
    addresses_.reserve(symbols.size());
    std::string_view before;
    std::optional<std::uint64_t> last_code;
    bool is_in_data = false;
    for (const KernelSymbol& symbol : symbols) {
        if (symbol.is_code()) {
            last_code = symbol.address;
            is_in_data = false;
        } else if (std::exchange(is_in_data, symbol.address != last_code)) {
            continue;
        }
        if (addresses_.size() % block_size == 0) {
            block_starts_.push_back(static_cast<std::uint32_t>(texts_.size()));
            before = {};
        }
        addresses_.push_back(symbol.address);
        const std::string_view text = symbol.text;
        const std::size_t shared =
            std::mismatch(before.begin(), before.end(), text.begin(), text.end()).first - before.begin();
        texts_ += symbol.type;
        texts_ += static_cast<char>(shared);
        texts_ += text.substr(shared);
        texts_ += '\n';
        before = text.substr(0, INT8_MAX);
    }
    addresses_.shrink_to_fit();
    texts_.shrink_to_fit();
    is_taken_.resize(addresses_.size());
}

void SymbolRun::take_lines(std::uint64_t first, std::uint64_t last, std::string& lines) {
    if (addresses_.empty() || last < addresses_.front() || first > addresses_.back()) {
        return;
    }
    std::size_t index = std::lower_bound(addresses_.begin(), addresses_.end(), first) - addresses_.begin();
    for (; index < addresses_.size() && addresses_[index] <= last; ++index) {
        if (!is_taken_[index]) {
            is_taken_[index] = true;
            append_line(index, lines);
        }
    }
}

void SymbolRun::append_line(std::size_t index, std::string& lines) const {
    std::string_view rest = std::string_view(texts_).substr(block_starts_[index / block_size]);
    std::string text;
    char type = 0;
    for (std::size_t step = 0; step <= index % block_size; ++step) {
        type = rest[0];
        text.resize(static_cast<std::size_t>(rest[1]));
        rest.remove_prefix(2);
        text += take_line(rest);
    }
    lines += formatted("{:x} {} {}\n", addresses_[index], type, text);
}

} // namespace gharial::core
