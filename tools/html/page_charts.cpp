#include "tools/html/page_charts.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/report/quantity.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace gharial::tools {
namespace {

class ChartWriter {
public:
    ChartWriter(const Report& report, PageRecords& records, Time from, PackedColumns& columns)
        : report_(report), records_(records), catalog_(*records.catalog), from_(from), columns_(columns) {}

    nlohmann::json write() && {
        for (const char* field : {"time", "value", "below", "above", "gap"}) {
            columns_[std::string("point.") + field];
        }
        const auto all = records_.points.finish();
        std::map<std::int32_t, std::vector<const ChartLine*>> by_key;
        for (const ChartLine& line : all) {
            by_key[line.first.key].push_back(&line);
        }
        for (const CounterFigures& counter : report_.counters) {
            if (const auto lines = by_key.find(counter.key); lines != by_key.end()) {
                add_counter(counter, lines->second);
            }
        }
        return std::move(charts_);
    }

private:
    using ChartLine = std::pair<const CounterPoints::Owner, std::vector<ChartPoint>>;

    void add_counter(const CounterFigures& counter, std::vector<const ChartLine*>& lines) {
        const bool is_level = chart_kind(counter.label) == "level";
        const auto size_of = [&](const ChartLine* line) {
            const auto task = counter.tasks.find(line->first.task);
            return task == counter.tasks.end() ? HUGE_VAL
                                               : as_real(is_level ? task->second.series.max : task->second.series.sum);
        };
        std::stable_sort(lines.begin(), lines.end(), [&](auto* a, auto* b) { return size_of(a) > size_of(b); });
        nlohmann::json series = nlohmann::json::array();
        std::set<std::int32_t> tasks;
        for (const ChartLine* line : lines) {
            const CounterPoints::Owner& owner = line->first;
            const bool of_task = counter.tasks.contains(owner.task);
            if (of_task && tasks.insert(owner.task).second && tasks.size() > page_limits::tasks_of_a_counter) {
                break;
            }
            series.push_back({{"name", line_name(counter, owner)},
                              {"instance", owner.instance},
                              {"of_task", of_task},
                              {"points", line->second.size()}});
            add_points(line->second);
        }
        charts_.push_back({{"name", counter.label.name},
                           {"kind", chart_kind(counter.label)},
                           {"left_out", lines.size() - series.size()},
                           {"series", series}});
    }

    std::string line_name(const CounterFigures& counter, const CounterPoints::Owner& owner) const {
        std::vector<std::string> parts;
        if (const auto task = counter.tasks.find(owner.task); task != counter.tasks.end()) {
            parts.push_back(core::formatted("{} ({})", task->second.name, owner.task));
        }
        if (catalog_.counters.at(owner.key).instance_names.contains(owner.instance)) {
            parts.push_back(catalog_.instance_name(owner.key, owner.instance));
        } else if (counter.instances.size() > 1) {
            parts.push_back(core::formatted("#{}", owner.instance));
        }
        return core::join(parts, " ");
    }

    void add_points(const std::vector<ChartPoint>& points) {
        PackedColumns::Column& times = columns_["point.time"];
        PackedColumns::Column& values = columns_["point.value"];
        PackedColumns::Column& below = columns_["point.below"];
        PackedColumns::Column& above = columns_["point.above"];
        PackedColumns::Column& gaps = columns_["point.gap"];
        Time before = from_;
        for (const ChartPoint& point : points) {
            times.add(std::max<Time>(point.time - before, 0));
            before = std::max(before, point.time);
            values.add_float(point.value);
            below.add_float(point.low == point.high ? 0 : point.value - point.low);
            above.add_float(point.low == point.high ? 0 : point.high - point.value);
            gaps.add(point.has_gap ? 1 : 0);
        }
    }

    const Report& report_;
    PageRecords& records_;
    const Catalog& catalog_;
    Time from_;
    PackedColumns& columns_;
    nlohmann::json charts_ = nlohmann::json::array();
};

} // namespace

nlohmann::json add_charts(const Report& report, PageRecords& records, Time from, PackedColumns& columns) {
    return ChartWriter(report, records, from, columns).write();
}

} // namespace gharial::tools
