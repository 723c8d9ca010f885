#include "tools/live/top_tables.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/report/quantity.hpp"
#include "tools/report/trend.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <cmath>

namespace gharial::tools {
namespace {

using core::formatted;
using ColumnKind = TextTable::Kind;

bool passes(const TableChoices& choices, std::string_view name) {
    return choices.filter.empty() ||
           core::lower_case(core::printable(name)).find(core::lower_case(choices.filter)) != std::string::npos;
}

std::string reading_text(const CounterRow& counter, double value) {
    // A steady width keeps the columns still.
    return formatted("{:>13}", std::isnan(value) ? "no value"
                                                 : quantity_text(value, counter.units) + (counter.is_rate ? "/s" : ""));
}

std::string history_chart(const History& history, std::size_t width) {
    std::vector<std::optional<double>> parts;
    for (const double value : std::span(history).last(std::min(history.size(), width))) {
        parts.push_back(std::isfinite(value) ? std::optional(value) : std::nullopt);
    }
    std::string chart = bar_chart(parts);
    if (chart.empty()) {
        for (const std::optional<double>& part : parts) {
            chart += part ? "▁" : "·";
        }
    }
    return chart.append(width - parts.size(), ' ');
}

template <typename Row>
std::vector<const Row*> in_order(const std::vector<Row>& rows, bool by_value, bool by_name) {
    std::vector<const Row*> ordered;
    ordered.reserve(rows.size());
    for (const Row& row : rows) {
        ordered.push_back(&row);
    }
    const auto rank = [&](const Row* row) {
        return by_value && !std::isnan(row->history.back()) ? row->history.back() : -HUGE_VAL;
    };
    std::stable_sort(ordered.begin(), ordered.end(), [&](const Row* a, const Row* b) {
        return rank(a) != rank(b) ? rank(a) > rank(b) : by_name && a->name < b->name;
    });
    return ordered;
}

std::string share_text(std::uint64_t part, std::uint64_t whole) {
    return formatted("{:5.1f}%",
                     100.0 * static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1)));
}

} // namespace

std::vector<std::string> TopTable::lines(std::size_t first, std::size_t count, std::size_t width) const {
    TextTable table(columns);
    for (std::size_t row = first; row < std::min(rows.size(), first + count); ++row) {
        table.add(rows[row]);
    }
    const std::string text = table.render(width);
    std::vector<std::string> all;
    for (std::string_view rest = text; !rest.empty();) {
        all.emplace_back(take_line(rest));
    }
    return all;
}

TopTable counter_table(const Snapshot& snapshot, const TableChoices& choices, std::size_t width) {
    constexpr std::size_t other_columns = 64;
    const std::size_t chart_width =
        std::clamp<std::size_t>(width - std::min(width, other_columns), 8, CounterHistory::length);
    const bool by_value = choices.counter_order == TableChoices::CounterOrder::value;
    TopTable table{{{by_value ? "Counter" : "Counter*", ColumnKind::text},
                    {by_value ? "Now*" : "Now", ColumnKind::number},
                    {"Of", ColumnKind::list},
                    {"History", ColumnKind::number}}};
    for (const CounterRow* counter : in_order(snapshot.counters, by_value, true)) {
        const std::size_t before = table.rows.size();
        const bool is_wanted = passes(choices, counter->name);
        const auto parts = std::count_if(counter->parts.begin(), counter->parts.end(),
                                         [](const auto& part) { return !std::isnan(part.history.back()); });
        table.rows.push_back({counter->name, reading_text(*counter, counter->history.back()),
                              parts > 1 ? formatted("{} of {}", counter->is_mean ? "mean" : "sum", parts) : "",
                              history_chart(counter->history, chart_width)});
        if (choices.shows_parts) {
            for (const CounterRow::Part* part : in_order(counter->parts, by_value, false)) {
                if (is_wanted || passes(choices, part->name)) {
                    table.rows.push_back({"  " + part->name, reading_text(*counter, part->history.back()), "",
                                          history_chart(part->history, chart_width)});
                }
            }
        }
        if (!is_wanted && table.rows.size() == before + 1) {
            table.rows.pop_back();
        }
    }
    return table;
}

TopTable function_table(const Snapshot& snapshot, const TableChoices& choices) {
    using Order = TableChoices::FunctionOrder;
    using Entry = decltype(snapshot.profile.functions)::value_type;
    const Order order = choices.function_order;
    std::vector<const Entry*> chosen;
    for (const Entry& entry : snapshot.profile.functions) {
        if (passes(choices, entry.first.first) || passes(choices, entry.first.second)) {
            chosen.push_back(&entry);
        }
    }
    const auto rank = [&](const Entry* entry) {
        const Profile::Counts counts = order == Order::name ? Profile::Counts{} : entry->second;
        return order == Order::self ? std::pair(counts.self, counts.total) : std::pair(counts.total, counts.self);
    };
    std::stable_sort(chosen.begin(), chosen.end(), [&](const Entry* a, const Entry* b) { return rank(a) > rank(b); });
    TopTable table{{{order == Order::self ? "Self*" : "Self", ColumnKind::number},
                    {order == Order::total ? "Total*" : "Total", ColumnKind::number},
                    {"Samples", ColumnKind::number},
                    {order == Order::name ? "Function*" : "Function", ColumnKind::text},
                    {"Binary", ColumnKind::text}}};
    for (const Entry* entry : chosen) {
        const std::string& binary = entry->first.second;
        table.rows.push_back({share_text(entry->second.self, snapshot.profile.samples),
                              share_text(entry->second.total, snapshot.profile.samples),
                              std::to_string(entry->second.self), entry->first.first,
                              binary.substr(binary.rfind('/') + 1)});
    }
    return table;
}

std::string summary_line(const Snapshot& snapshot) {
    const Profile& profile = snapshot.profile;
    std::string line = formatted("{} at {:.1f} s: {} samples", snapshot.machine, snapshot.seconds, profile.samples);
    if (profile.idle != 0) {
        line += formatted(" and {} idle", profile.idle);
    }
    line += formatted(" in {:.1f} s, {} lost", snapshot.profile_seconds, snapshot.lost);
    return core::printable(snapshot.sampled_event.empty() ? line : formatted("{} ({})", line, snapshot.sampled_event));
}

std::vector<std::string> trouble_lines(const Snapshot& snapshot) {
    std::vector<std::string> lines;
    std::vector<std::string> losses;
    for (const auto& [number, provider] : snapshot.providers) {
        if (provider.state == apc::ProviderState::failed) {
            lines.push_back(core::printable(formatted("{} failed: {}", provider.name, provider.reason)));
        }
        for (const auto& [cause, count] : provider.lost) {
            losses.push_back(
                formatted("{}{}{} ({})", count, provider.name.empty() ? "" : " in ", provider.name, cause));
        }
    }
    if (!losses.empty()) {
        lines.insert(lines.begin(), core::printable("lost: " + core::join(losses, ", ")));
    }
    if (snapshot.dropped != 0) {
        lines.push_back(formatted("{} values are left out: there are too many tasks or instances", snapshot.dropped));
    }
    return lines;
}

std::string batch_text(const Snapshot& snapshot, const TableChoices& choices, std::size_t most_functions,
                       std::size_t width) {
    std::string text = summary_line(snapshot) + "\n";
    for (const std::string& line : trouble_lines(snapshot)) {
        text += line + "\n";
    }
    const auto add_table = [&](const TopTable& table, std::size_t most) {
        if (!table.rows.empty()) {
            text += core::join(table.lines(0, most != 0 ? most : table.rows.size(), width), "\n") + "\n";
        }
    };
    add_table(counter_table(snapshot, choices, width), 0);
    add_table(function_table(snapshot, choices), most_functions);
    return text + "\n";
}

} // namespace gharial::tools
