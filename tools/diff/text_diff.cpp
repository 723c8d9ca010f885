#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/diff/diff_output.hpp"
#include "tools/report/text_table.hpp"

#include <algorithm>

namespace gharial::tools {
namespace {

using core::formatted;
constexpr TextTable::Kind figure_column = TextTable::Kind::number;

std::string pair_text(const Change& change) {
    return change.value_text(change.values[0]) + " → " + change.value_text(change.values[1]);
}

/// A, B, the difference, and its size.
std::vector<std::string> cells_of(const Change& change) {
    return {change.value_text(change.values[0]), change.value_text(change.values[1]), change.difference_text(),
            change.is_noise() ? "noise" : change.relative_text()};
}

std::vector<TextTable::Column> change_columns(std::vector<TextTable::Column> before,
                                              const std::vector<TextTable::Column>& after) {
    before.insert(before.end(),
                  {{"A", figure_column}, {"B", figure_column}, {"Change", figure_column}, {"", figure_column}});
    before.insert(before.end(), after.begin(), after.end());
    return before;
}

std::vector<std::string> change_row(std::vector<std::string> before, const Change& change,
                                    const std::vector<std::string>& after = {}) {
    const std::vector<std::string> cells = cells_of(change);
    before.insert(before.end(), cells.begin(), cells.end());
    before.insert(before.end(), after.begin(), after.end());
    return before;
}

class TextDiff {
public:
    TextDiff(const Comparison& comparison, const std::vector<Verdict>& verdicts, const TextLayout& layout)
        : comparison_(comparison), layout_(layout) {
        add_captures();
        add_functions("Functions, by their own ", self_measures);
        add_functions("Functions with all that they call, by ", total_measures);
        add_counters();
        add_spans();
        text_ += comparison.warnings.empty() ? "" : "\nWarnings\n";
        for (const std::string& warning : comparison.warnings) {
            add_paragraph(warning);
        }
        text_ += verdicts.empty() ? "" : "\nThresholds\n";
        for (const Verdict& verdict : verdicts) {
            add_verdict(verdict);
        }
    }

    const std::string& text() const { return text_; }

private:
    std::size_t shown(std::size_t rows) const { return layout_.top == 0 ? rows : std::min(rows, layout_.top); }

    void add_paragraph(std::string_view text) { text_ += wrapped(text, layout_.width); }

    void add_table(std::string_view heading, const TextTable& table, std::size_t rows, std::size_t all_rows) {
        text_ +=
            rows < all_rows ? formatted("\n{} ({} of {})\n", heading, rows, all_rows) : formatted("\n{}\n", heading);
        text_ += rows != 0 ? table.render(layout_.width) : "";
    }

    void add_captures() {
        text_ += "Captures\n";
        for (std::size_t side = 0; side < side_names.size(); ++side) {
            const Report& report = comparison_.profiles[side].report;
            add_paragraph(formatted("{}: {}, {} samples{}{}", side_names[side], comparison_.paths[side], report.samples,
                                    report.command.empty() ? "" : " of " + core::join(report.command, " "),
                                    report.damage ? "; incomplete" : ""));
        }
        TextTable table(change_columns({{"", TextTable::Kind::text}}, {}));
        const Change& duration = *comparison_.capture.find("duration");
        table.add(change_row({"Length"}, duration));
        if (comparison_.scale.has_common_units()) {
            const std::string what = comparison_.scale.is_timed() ? "CPU time" : "Events";
            table.add(change_row({what}, *comparison_.capture.find("time")));
            table.add(change_row({what + " a second"}, *comparison_.capture.find("rate")));
        }
        text_ += "\n" + table.render(layout_.width);
    }

    void add_functions(const std::string& heading, const std::array<std::string_view, 3>& measures) {
        // Most functions have a few samples, whose noise would bury the rest.
        constexpr double least_share_of_noise = 0.01;
        const bool by_share = comparison_.basis == Basis::share;
        const std::string_view measure = measures[static_cast<std::size_t>(comparison_.basis)];
        const auto shares_of = [&](const Compared& of) {
            return of.find(measures[static_cast<std::size_t>(Basis::share)]);
        };
        std::vector<const Compared*> listed;
        std::size_t all_rows = 0;
        for (const Compared& function : comparison_.functions) {
            const Change& shares = *shares_of(function);
            const double share = std::max(shares.values[0].value_or(0), shares.values[1].value_or(0));
            all_rows += share > 0 ? 1 : 0;
            if (share > 0 &&
                (layout_.top == 0 || share >= least_share_of_noise || !function.find(measure)->is_noise())) {
                listed.push_back(&function);
            }
        }
        std::stable_sort(listed.begin(), listed.end(), [&](const Compared* a, const Compared* b) {
            return by_change(*a->find(measure), *b->find(measure));
        });
        listed.resize(shown(listed.size()));
        const char* second = !by_share ? "Share" : comparison_.scale.is_timed() ? "CPU time" : "Events";
        TextTable table(change_columns({}, {{second, figure_column}, {"Function", TextTable::Kind::text}}));
        for (const Compared* function : listed) {
            const Change& other = by_share ? *function->find(measures.front()) : *shares_of(*function);
            table.add(change_row({}, *function->find(measure), {pair_text(other), function->label}));
        }
        if (all_rows != 0) {
            add_table(heading + basis_text(comparison_), table, listed.size(), all_rows);
        }
    }

    void add_counters() {
        TextTable table(change_columns({{"Counter", TextTable::Kind::name}, {"", figure_column}}, {}));
        std::size_t rows = 0;
        for (const Compared& counter : comparison_.counters) {
            const auto is_same = [](const Change& change) { return change.difference() == 0; };
            if (layout_.top != 0 && std::all_of(counter.changes.begin(), counter.changes.end(), is_same)) {
                continue;
            }
            ++rows;
            for (const Change& change : counter.changes) {
                if (const bool is_first = &change == &counter.changes.front(); is_first || change.measure != "min") {
                    table.add(change_row({is_first ? counter.label : "", std::string(change.measure)}, change));
                }
            }
        }
        if (!comparison_.counters.empty()) {
            add_table(layout_.top != 0 ? "Counters that changed" : "Counters", table, rows,
                      comparison_.counters.size());
        }
    }

    void add_spans() {
        TextTable table(change_columns({{"Span", TextTable::Kind::name}, {"", figure_column}}, {}));
        const std::size_t rows = shown(comparison_.spans.size());
        for (const Compared& span : std::span(comparison_.spans).first(rows)) {
            table.add(change_row({span.label, "count"}, *span.find("count")));
            for (const char* measure : {comparison_.basis == Basis::time ? "total" : "rate", "p50", "p99"}) {
                table.add(change_row({"", measure}, *span.find(measure)));
            }
        }
        if (rows != 0) {
            add_table("Spans", table, rows, comparison_.spans.size());
        }
    }

    template <typename Item, typename Text>
    void add_details(const std::vector<Item>& items, Text text_of) {
        const auto add = [&](const std::string& line) { text_ += "  " + wrapped(line, layout_.width - 2); };
        const std::size_t rows = shown(items.size());
        std::for_each_n(items.begin(), rows, [&](const Item& item) { add(text_of(item)); });
        if (rows < items.size()) {
            add(formatted("and {} more", items.size() - rows));
        }
    }

    void add_verdict(const Verdict& verdict) {
        const bool is_unchecked = verdict.result == Verdict::Result::unchecked;
        add_paragraph(formatted("{}: {} ({})", name_of(verdict.result), verdict.threshold,
                                is_unchecked ? verdict.reason : formatted("{} compared", verdict.compared())));
        add_details(verdict.crossed, finding_text);
        add_details(verdict.within_noise, [](const Verdict::Finding& finding) {
            return finding_text(finding) + ", but noise may be " + finding.change->value_text(finding.change->noise);
        });
        if (verdict.compared() == 1) {
            add_details(verdict.within_limit, finding_text);
        }
        if (!is_unchecked) {
            add_details(verdict.skipped,
                        [](const Verdict::Skip& skip) { return skip.name + " is skipped: " + skip.reason; });
        }
    }

    const Comparison& comparison_;
    TextLayout layout_;
    std::string text_;
};

} // namespace

std::string basis_text(const Comparison& comparison) {
    if (comparison.basis == Basis::share) {
        return "share of samples";
    }
    const std::string what = comparison.scale.is_timed() ? "CPU time" : "events";
    return comparison.basis == Basis::rate ? what + " a second" : what;
}

std::string finding_text(const Verdict::Finding& finding) {
    return formatted("{}: {}, {}", finding.item->label, pair_text(*finding.change), finding.change->relative_text());
}

std::string text_diff(const Comparison& comparison, const std::vector<Verdict>& verdicts, const TextLayout& layout) {
    return TextDiff(comparison, verdicts, layout).text();
}

} // namespace gharial::tools
