#include "core/events/catalog.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/events/clashes.hpp"
#include "core/events/clusters.hpp"
#include "core/events/merge.hpp"
#include "core/input/text_file.hpp"
#include "core/input/words.hpp"

#include <cmath>

namespace gharial::core {
namespace {

std::optional<std::size_t> index_of(const MergedEvents& events, std::string_view name) {
    const auto found = events.counter_index.find(lower_case(name));
    return found == events.counter_index.end() ? std::nullopt : std::optional(found->second);
}

/// A depth-first walk with its own stack, since a chain of formulas may be as long as the file.
void check_formula_cycles(const MergedEvents& events) {
    enum class Mark { unseen, on_path, done };
    std::vector<Mark> marks(events.counters.size(), Mark::unseen);
    std::vector<std::pair<std::size_t, std::size_t>> path; // a counter, and how many of its inputs were followed
    for (std::size_t start = 0; start < marks.size(); ++start) {
        path.emplace_back(start, 0);
        while (!path.empty()) {
            const std::size_t current = path.back().first;
            const CounterInfo& counter = events.counters[current];
            if (marks[current] == Mark::done || path.back().second == counter.inputs.size()) {
                marks[current] = Mark::done;
                path.pop_back();
                continue;
            }
            marks[current] = Mark::on_path;
            const std::string& input = counter.inputs[path.back().second++];
            if (const auto next = index_of(events, input)) {
                if (marks[*next] == Mark::on_path) {
                    throw Error(counter.origin, formatted("the formula of {} needs its own result, through {}; use "
                                                          "recorded counters instead",
                                                          in_quotes(counter.name), in_quotes(input)));
                }
                path.emplace_back(*next, 0);
            }
        }
    }
}

} // namespace

struct Catalog::State {
    std::vector<CounterInfo> add(const std::string& provider, std::vector<EventsDocument> documents,
                                 const std::vector<std::string>& yielding = {}) {
        // The merge works on a copy, so that a refusal changes nothing.
        MergedEvents merged = events;
        std::vector<CounterInfo> dropped = drop_clashing_counters(merged, documents, yielding);
        merged = merge_events(std::move(merged), provider, std::move(documents));
        check_formula_cycles(merged);
        events = std::move(merged);
        return dropped;
    }

    MergedEvents events;
};

Catalog::Catalog() : state_(std::make_unique<State>()) {}
Catalog::Catalog(Catalog&&) noexcept = default;
Catalog& Catalog::operator=(Catalog&&) noexcept = default;
Catalog::~Catalog() = default;

std::vector<CounterInfo> Catalog::add_provider(const std::string& provider, const std::vector<Document>& documents,
                                               const std::vector<std::string>& yielding) {
    std::vector<EventsDocument> parsed;
    for (const Document& document : documents) {
        const std::string source = printable(document.origin);
        if (document.xml.size() > largest_user_file) {
            throw Error({source}, formatted("the XML is larger than the limit of {} MiB", largest_user_file >> 20));
        }
        parsed.push_back({source, parse_xml(document.xml, source)});
    }
    return state_->add(provider, std::move(parsed), yielding);
}

void Catalog::add_user_document(const Document& document, const std::vector<std::string>& clusters) {
    const std::string source = printable(document.origin);
    XmlElement root = parse_xml(document.xml, source);
    expand_cluster_events(root, clusters);
    std::vector<EventsDocument> parsed;
    parsed.push_back({source, std::move(root)});
    state_->add("", std::move(parsed));
}

const std::vector<CounterInfo>& Catalog::counters() const {
    return state_->events.counters;
}

const CounterInfo* Catalog::find(std::string_view name) const {
    const auto index = index_of(state_->events, name);
    return index ? &state_->events.counters[*index] : nullptr;
}

void Catalog::set_provider(std::string_view counter, const std::string& provider) {
    if (const auto index = index_of(state_->events, counter)) {
        state_->events.counters[*index].provider = provider;
    }
}

void Catalog::withdraw(std::string_view counter, const std::string& reason) {
    if (const auto index = index_of(state_->events, counter)) {
        // An empty reason would read as available.
        state_->events.counters[*index].unavailable = reason.empty() ? "this machine cannot supply it" : reason;
    }
}

std::string Catalog::to_xml() const {
    XmlElement root = state_->events.root;
    for (XmlElement& category : root.children) {
        for (XmlElement& event : category.children) {
            const bool is_event = category.name == "category" && event.name == "event";
            const CounterInfo* counter = is_event ? find(event.value("counter")) : nullptr;
            if (counter != nullptr && counter->decimals > 0) {
                event.set("multiplier", formatted("{:.15g}", counter->multiplier / std::pow(10, counter->decimals)));
            }
        }
    }
    return write_xml(root);
}

} // namespace gharial::core
