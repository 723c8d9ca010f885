#pragma once

#include "tools/capture/records.hpp"
#include "tools/output/output_file.hpp"

#include <concepts>

namespace gharial::tools {

/// Rows in which no text can become a spreadsheet's formula, or span lines.
class CsvWriter {
public:
    explicit CsvWriter(OutputFile& file) : file_(file) {}

    template <typename... Cells>
    void row(const Cells&... cells) {
        line_.clear();
        ((add(cells), line_ += ','), ...);
        line_.back() = '\n';
        file_.write(line_);
        ++rows_;
    }

    std::uint64_t rows() const { return rows_; }

private:
    void add(std::string_view text);
    void add(double number);

    template <std::integral Integer>
    void add(Integer number) {
        line_ += std::to_string(number);
    }
    template <std::same_as<Number> Variant>
    void add(const Variant& number) {
        std::visit([this](auto value) { this->add(value); }, number);
    }
    template <typename Cell>
    void add(const std::optional<Cell>& cell) {
        if (cell) {
            add(*cell);
        }
    }

    OutputFile& file_;
    std::string line_;
    std::uint64_t rows_ = 0;
};

} // namespace gharial::tools
