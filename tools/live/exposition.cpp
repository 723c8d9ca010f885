#include "tools/live/exposition.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/live/metric_names.hpp"

#include <cmath>

namespace gharial::tools {
namespace {

using core::formatted;

/// For text that is printable already, and so valid UTF-8 with no line break.
std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char letter : text) {
        result.append(special.find(letter) != std::string_view::npos ? "\\" : "").push_back(letter);
    }
    return result;
}

class Page {
public:
    using Labels = std::initializer_list<std::pair<std::string_view, std::string_view>>;

    /// Its heading is written with its first series.
    void begin(const std::string& name, std::string_view type, std::string_view help) {
        name_ = name;
        names_.insert(name);
        heading_ = formatted("# HELP {0} {1}\n# TYPE {0} {2}\n", name, escaped(core::printable(help), "\\"), type);
    }

    /// To Prometheus an empty label is no label.
    void add(double value, Labels labels = {}) {
        std::string list;
        for (const auto& [label, text] : labels) {
            if (!text.empty()) {
                list +=
                    formatted("{}{}=\"{}\"", list.empty() ? '{' : ',', label, escaped(core::printable(text), "\\\""));
            }
        }
        // Fifteen digits hide the rounding in a multiplier, and an integer keeps all of its own.
        const bool is_whole = value == std::trunc(value);
        text_ += std::exchange(heading_, {});
        text_ += formatted("{}{}{} {}\n", name_, list, list.empty() ? "" : "}",
                           is_whole ? formatted("{}", value) : formatted("{:.15g}", value));
    }

    const std::set<std::string>& names() const { return names_; }
    std::string take_text() { return std::move(text_); }

private:
    std::string text_;
    std::string name_;
    std::string heading_;
    std::set<std::string> names_;
};

void add_providers(const LiveHealth& health, Page& page) {
    using State = apc::ProviderState;
    std::map<std::string_view, const LiveHealth::Provider*> by_name;
    for (const auto& [number, provider] : health.providers()) {
        by_name.emplace(provider.name, &provider);
    }
    page.begin("gharial_provider_state", "gauge", "1 for the state that each provider is in");
    for (const auto& [name, provider] : by_name) {
        for (const State state : {State::ok, State::disabled, State::unavailable, State::failed}) {
            if (!name.empty()) {
                page.add(provider->state == state ? 1 : 0, {{"provider", name}, {"state", apc::name_of(state)}});
            }
        }
    }
    page.begin("gharial_lost_total", "counter", "Values and records that the agent lost");
    for (const auto& [name, provider] : by_name) {
        for (int number = 0; number < apc::loss_cause_count; ++number) {
            const std::string_view cause = apc::name_of(static_cast<apc::LossCause>(number));
            const auto lost = provider->lost.find(cause);
            if (provider->state == State::ok || provider->state == State::failed) {
                page.add(lost != provider->lost.end() ? static_cast<double>(lost->second) : 0,
                         {{"provider", name}, {"cause", cause}});
            }
        }
    }
}

std::string help_for(const CounterLabel& label) {
    constexpr std::size_t longest = 500;
    const std::string title =
        label.title.empty() || label.label.empty() ? label.title + label.label : label.title + ": " + label.label;
    const std::string& meaning = label.description.empty() ? title : label.description;
    return meaning.empty() ? label.name : formatted("{} ({})", meaning.substr(0, longest), label.name);
}

void add_counters(const LiveCapture& live, Page& page) {
    const LiveCounters& counters = live.counters();
    for (const auto& [key, name] : metric_names(counters.all(), page.names())) {
        const LiveCounter& counter = counters.all().at(key);
        const auto instances = counters.instance_names(key);
        page.begin(name.text, counter.is_increase() ? "counter" : "gauge", help_for(counter.label));
        for (const auto& [id, series] : counter.series) {
            const double value =
                (counter.is_increase() ? series.total : series.latest) * counter.label.multiplier * name.scale;
            if (counters.is_current(counter, id, series) && std::isfinite(value)) {
                page.add(value, {{counter.label.per_cpu ? "cpu" : "device", instances.at(id.instance)},
                                 {"task", id.task != 0 ? std::to_string(id.task) : ""},
                                 {"task_name", id.task != 0 ? live.names().name_of(id.task) : ""}});
            }
        }
    }
}

} // namespace

std::string exposition(const LiveCapture* live, std::uint64_t connections) {
    Page page;
    page.begin("gharial_agent_up", "gauge", "1 while the agent is recording for this exporter");
    page.add(live != nullptr ? 1 : 0);
    page.begin("gharial_agent_connections_total", "counter",
               "Times that the agent has begun to record for this exporter");
    page.add(static_cast<double>(connections));
    if (live != nullptr) {
        page.begin("gharial_dropped_values_total", "counter",
                   "Values that were left out to bound the number of series");
        page.add(static_cast<double>(live->counters().dropped()));
        add_providers(live->health(), page);
        add_counters(*live, page);
    }
    return page.take_text();
}

} // namespace gharial::tools
