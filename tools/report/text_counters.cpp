#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/report/near_choices.hpp"
#include "tools/report/quantity.hpp"
#include "tools/report/text_sections.hpp"

#include <cmath>

namespace gharial::tools {
namespace {

std::vector<std::string> counter_row(std::string name, const CounterLabel& label, const Series& series) {
    if (series.values == 0) {
        return {std::move(name), "", "", "", "", "0"};
    }
    const auto text = [&](double value) { return quantity_text(value * label.multiplier, label.units); };
    // Levels and ratios have no meaningful sum.
    const bool adds_up = label.is_increase() && label.formula.empty();
    const bool flips = label.multiplier < 0;
    return {std::move(name),
            adds_up ? text(as_real(series.sum)) : "",
            text(series.overall.value_or(series.mean())),
            text(as_real(flips ? series.max : series.min)),
            text(as_real(flips ? series.min : series.max)),
            std::to_string(series.values)};
}

// A row for every core of a server would bury the counters.
void add_instances(const CounterFigures& counter, const TextPage& page, TextTable& table) {
    constexpr std::size_t most_listed = 8;
    const std::size_t count = counter.instances.size();
    if (count > 1 && (count <= most_listed || page.layout().top == 0)) {
        for (const auto& [number, instance] : counter.instances) {
            table.add(counter_row("  " + instance.name, counter.label, instance.series));
        }
    }
}

void add_counter_table(const Report& report, TextPage& page) {
    TextTable table({{"Counter", TextTable::Kind::name},
                     {"Total", number_column},
                     {"Mean", number_column},
                     {"Min", number_column},
                     {"Max", number_column},
                     {"Values", number_column},
                     {"Gaps", number_column}});
    std::size_t rows = 0;
    std::vector<std::string> silent;
    bool any_scaled = false;
    for (const CounterFigures& counter : report.counters) {
        if (counter.series.values == 0 && counter.gaps == 0) {
            silent.push_back(counter.label.name);
            continue;
        }
        const bool scaled = counter.multiplexed || counter.estimated;
        any_scaled = any_scaled || scaled;
        auto cells = counter_row(counter.label.name + (scaled ? " *" : ""), counter.label, counter.series);
        cells.push_back(counter.gaps != 0 ? std::to_string(counter.gaps) : "");
        table.add(cells);
        add_instances(counter, page, table);
        ++rows;
    }
    page.add_table("Counters", table, rows, rows);
    if (any_scaled) {
        page.add_wrapped("* multiplexed or estimated: counted for only part of the time");
    }
    if (!silent.empty()) {
        page.add_paragraphs("Counters with no values", {core::join(silent, ", ")});
    }
}

void add_charts(const Report& report, TextPage& page) {
    constexpr std::size_t chart_width = 40;
    TextTable table({{"Counter", TextTable::Kind::name}, {"Start to end, lowest to highest", TextTable::Kind::list}});
    const Time charted = report.filter ? report.filter->to - report.filter->from : report.duration;
    std::size_t charts = 0;
    for (const CounterFigures& counter : report.counters) {
        const std::string chart = bar_chart(counter.trend.parts(charted, chart_width));
        charts += chart.empty() ? 0 : 1;
        if (!chart.empty() && page.shown(charts) == charts) {
            table.add({counter.label.name, chart});
        }
    }
    page.add_table("Counters that changed", table, page.shown(charts), charts);
}

void add_cluster(const ClusterFrequencies& cluster, TextPage& page) {
    constexpr std::size_t longest_bar = 25;
    // Where hardware sets the frequency it may take thousands of values, so those with the most time are shown.
    std::vector<std::pair<std::uint64_t, std::uint64_t>> rows(cluster.times.rbegin(), cluster.times.rend());
    std::stable_sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
    rows.resize(page.shown(rows.size()));
    std::sort(rows.rbegin(), rows.rend());

    TextTable table(
        {{"Frequency", number_column}, {"Time", number_column}, {"Share", number_column}, {"", TextTable::Kind::list}});
    const auto all = static_cast<double>(cluster.known() + cluster.unknown);
    const auto add_row = [&](const std::string& frequency, std::uint64_t time) {
        const double share = static_cast<double>(time) / all;
        std::string bar;
        for (long left = std::lround(share * longest_bar); left > 0; --left) {
            bar += "█";
        }
        table.add({frequency, duration_text(time), core::formatted("{:.1f}%", 100 * share), bar});
    };
    for (const auto& [hertz, time] : rows) {
        add_row(quantity_text(static_cast<double>(hertz), "Hz"), time);
    }
    if (cluster.unknown != 0) {
        add_row("unknown", cluster.unknown);
    }
    page.add_table(core::formatted("Time at each frequency: {} (CPU {}), mean {}", core::printable(cluster.name),
                                   cpu_list_text({cluster.cpus.begin(), cluster.cpus.end()}),
                                   quantity_text(cluster.mean_hertz(), "Hz")),
                   table, rows.size(), cluster.times.size());
}

} // namespace

void add_counters_text(const Report& report, TextPage& page) {
    add_counter_table(report, page);
    add_charts(report, page);
}

void add_frequencies_text(const Report& report, TextPage& page) {
    for (const ClusterFrequencies& cluster : report.frequencies) {
        add_cluster(cluster, page);
    }
}

} // namespace gharial::tools
