#include "core/events/merge.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/events/elements.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>

#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace gharial::core {
namespace {

/// What is replaced keeps its place, without a name, until the merge ends: so no index goes stale.
class Merger {
public:
    Merger(MergedEvents events, std::string provider) : events_(std::move(events)), provider_(std::move(provider)) {
        for (std::size_t top = 0; top < tops().size(); ++top) {
            index_top(top);
        }
    }

    void add(EventsDocument document) {
        source_ = std::move(document.source);
        if (document.root.name != "events") {
            throw Error(origin_of(document.root),
                        formatted("the root element must be <events>, not {}", in_quotes(document.root.name)));
        }
        check_no_kept_names(document.root, source_);
        for (const auto& [name, value] : document.root.attributes) {
            if (name.starts_with("xmlns:")) {
                events_.root.set(name, value);
            }
        }
        for (XmlElement& element : document.root.children) {
            add_top(std::move(element));
        }
    }

    MergedEvents finish() && {
        for (const std::string& key : retired_) {
            if (!described_.contains(key)) {
                events_.counters[events_.counter_index.at(key)].name.clear();
            }
        }
        share_per_cpu_with_slots();
        const auto replaced = [](const auto& item) { return item.name.empty(); };
        std::erase_if(events_.counters, replaced);
        std::erase_if(tops(), replaced);
        for (XmlElement& top : tops()) {
            std::erase_if(top.children, replaced);
        }
        events_.counter_index.clear();
        for (std::size_t i = 0; i < events_.counters.size(); ++i) {
            events_.counter_index.emplace(lower_case(events_.counters[i].name), i);
        }
        return std::move(events_);
    }

private:
    struct Place {
        std::size_t top = 0;
        std::optional<std::size_t> child;
    };
    /// An event's category, title and name.
    using Identity = std::tuple<std::size_t, std::string, std::string>;

    bool is_users() const { return provider_.empty(); }
    Origin origin_of(const XmlElement& element) const { return {source_, element.line}; }
    std::vector<XmlElement>& tops() { return events_.root.children; }

    XmlElement& at(const Place& place) {
        return place.child ? tops()[place.top].children[*place.child] : tops()[place.top];
    }

    Place append(XmlElement element, std::optional<std::size_t> category) {
        std::vector<XmlElement>& siblings = category ? tops()[*category].children : tops();
        siblings.push_back(std::move(element));
        return category ? Place{*category, siblings.size() - 1} : Place{siblings.size() - 1};
    }

    void index_top(std::size_t top) {
        const XmlElement& element = tops()[top];
        if (element.name == "counter_set") {
            earlier_sets_[key_of(element, "name")] = {top};
        } else if (element.name == "spe") {
            spes_[key_of(element, "id")] = top;
        } else if (element.name == "category") {
            index_category(top);
        }
    }

    void index_category(std::size_t top) {
        const XmlElement& category = tops()[top];
        categories_.emplace(std::pair(key_of(category, "name"), key_of(category, "counter_set")), top);
        for (std::size_t i = 0; i < category.children.size(); ++i) {
            const XmlElement& child = category.children[i];
            if (child.name == "counter_set") {
                earlier_sets_[key_of(child, "name")] = {top, i};
            } else if (child.name == "option_set") {
                option_sets_.emplace(top, key_of(child, "name"));
            } else if (child.name == "event" && is_users()) {
                earlier_labels_.emplace(Identity{top, key_of(child, "title"), key_of(child, "name")}, Place{top, i});
                earlier_events_.emplace(key_of(child, "counter"), Place{top, i});
            }
        }
    }

    void add_top(XmlElement element) {
        if (element.name == "event") {
            throw Error(origin_of(element), R"(the event is outside a category; put it in <category name="...">)");
        }
        if (element.name == "category") {
            add_category(std::move(element));
        } else if (element.name == "counter_set") {
            add_counter_set(std::move(element), std::nullopt);
        } else if (element.name == "spe") {
            const auto [entry, is_new] = spes_.emplace(key_of(element, "id"), tops().size());
            (is_new ? tops().emplace_back() : tops()[entry->second]) = std::move(element);
        } else {
            tops().push_back(std::move(element));
        }
    }

    /// Categories of one name stay apart when their slots differ, since a category has only one set.
    std::size_t find_or_add_category(const XmlElement& head) {
        const std::pair key(key_of(head, "name"), key_of(head, "counter_set"));
        const auto found = categories_.lower_bound(key);
        const bool any_set_will_do = is_users() && key.second.empty();
        if (found != categories_.end() && found->first.first == key.first &&
            (any_set_will_do || found->first.second == key.second)) {
            return found->second;
        }
        categories_.emplace(key, tops().size());
        return append(head, std::nullopt).top;
    }

    void add_category(XmlElement head) {
        std::vector<XmlElement> children = std::exchange(head.children, {});
        const std::optional<bool> stated = read_flag(head, "per_cpu", origin_of(head));
        const std::size_t category = find_or_add_category(head);
        const std::string counter_set = tops()[category].value("counter_set");
        const bool merged_per_cpu = tops()[category].find("per_cpu") == "yes";
        const bool per_cpu = stated.value_or(is_users() && merged_per_cpu);
        for (XmlElement& child : children) {
            if (child.name == "event") {
                // The merged category's default may not be this document's.
                if (!child.find("per_cpu") && per_cpu != merged_per_cpu) {
                    child.set("per_cpu", per_cpu ? "yes" : "no");
                }
                add_event(std::move(child), category, counter_set, per_cpu);
            } else {
                add_beside_events(std::move(child), category);
            }
        }
    }

    void add_beside_events(XmlElement element, std::size_t category) {
        if (element.name == "category") {
            throw Error(origin_of(element), "a category inside a category; close the first with </category>");
        }
        if (element.name == "counter_set") {
            add_counter_set(std::move(element), category);
            return;
        }
        if (element.name == "option_set") {
            check_option_set(element, source_);
            if (!option_sets_.emplace(category, key_of(element, "name")).second) {
                return;
            }
        }
        append(std::move(element), category);
    }

    void add_event(XmlElement event, std::size_t category, const std::string& counter_set, bool per_cpu) {
        const std::optional<Place> same_counter = take_earlier_event(key_of(event, "counter"));
        inherit(event, counter_set);
        CounterInfo counter = read_event(event, counter_set, origin_of(event));
        counter.provider = provider_;
        counter.per_cpu = event.find("per_cpu") ? counter.per_cpu : per_cpu;
        if (!counter.name.empty()) {
            describe(std::move(counter), event.find("default").has_value());
        }

        std::optional<Place> place = same_counter;
        if (same_counter && same_counter->top != category) {
            at(*same_counter).name.clear();
            place.reset();
        }
        if (!place) {
            place = take_same_labels(event, category);
        }
        if (place) {
            taken_.emplace(place->top, place->child);
            at(*place) = std::move(event);
        } else {
            append(std::move(event), category);
        }
    }

    std::optional<Place> take_earlier_event(const std::string& key) {
        const auto entry = key.empty() ? decltype(earlier_events_)::node_type() : earlier_events_.extract(key);
        return entry ? std::optional(entry.mapped()) : std::nullopt;
    }

    /// gatord's identity of an event. Untitled events would all share one, so they have none.
    std::optional<Place> take_same_labels(const XmlElement& event, std::size_t category) {
        const Identity identity{category, key_of(event, "title"), key_of(event, "name")};
        const auto entry = earlier_labels_.extract(identity);
        if (!entry || identity == Identity{category, "", ""}) {
            return std::nullopt;
        }
        const Place place = entry.mapped();
        if (at(place).name.empty() || taken_.contains({place.top, place.child})) {
            return std::nullopt;
        }
        if (const std::string key = key_of(at(place), "counter"); !key.empty()) {
            earlier_events_.erase(key);
            retired_.push_back(key);
        }
        return place;
    }

    /// A file that only retitles a counter must not change how its provider is read.
    void inherit(XmlElement& event, const std::string& counter_set) const {
        const std::string key = key_of(event, "counter");
        const auto found = events_.counter_index.find(key);
        if (found == events_.counter_index.end() || !is_users() || described_.contains(key)) {
            return;
        }
        const CounterInfo& earlier = events_.counters[found->second];
        const bool may_have_code = counter_set.empty() || is_cycle_counter(key);
        event.set("counter", earlier.name);
        for (const auto& [name, value] : earlier.attributes) {
            const bool needed =
                name == "decimals" || name == "total_bits" || name == "formula" || (name == "event" && may_have_code);
            if (needed && !event.find(name)) {
                event.set(name, value);
            }
        }
    }

    void add_counter_set(XmlElement set, std::optional<std::size_t> category) {
        std::vector<CounterInfo> slots = read_counter_set(set, origin_of(set));
        const auto earlier = earlier_sets_.extract(key_of(set, "name"));
        const bool replaces = earlier && is_users();
        const std::string owner = replaces ? retire_slots(at(earlier.mapped())) : provider_;
        for (CounterInfo& slot : slots) {
            slot.provider = owner;
            describe(std::move(slot), true);
        }
        if (replaces) {
            at(earlier.mapped()) = std::move(set);
        } else {
            append(std::move(set), category);
        }
    }

    /// Returns their provider.
    std::string retire_slots(const XmlElement& set) {
        std::string owner;
        for (const CounterInfo& slot : read_counter_set(set, {})) {
            const auto found = events_.counter_index.find(lower_case(slot.name));
            if (found != events_.counter_index.end()) {
                owner = events_.counters[found->second].provider;
                retired_.push_back(found->first);
            }
        }
        return owner;
    }

    void describe(CounterInfo counter, bool states_default) {
        const std::string key = lower_case(counter.name);
        const auto [entry, is_new] = events_.counter_index.emplace(key, events_.counters.size());
        const bool is_first_here = described_.insert(key).second;
        if (is_new) {
            if (events_.counters.size() == most_counters) {
                throw Error(counter.origin, formatted("more counters than the limit of {}", most_counters));
            }
            counter.is_default = states_default ? counter.is_default : is_users();
            events_.counters.push_back(std::move(counter));
            return;
        }
        CounterInfo& earlier = events_.counters[entry->second];
        if (!is_first_here || !is_users() || earlier.is_slot != counter.is_slot) {
            const bool is_anothers = is_first_here && !earlier.provider.empty();
            const std::string owner = is_anothers ? formatted(" by the provider {}", in_quotes(earlier.provider)) : "";
            throw Error(counter.origin, formatted("the counter {} is already described{} at {}; rename or remove one",
                                                  in_quotes(counter.name), owner, earlier.origin.text()));
        }
        // Providers know their counters by their own spelling.
        counter.name = earlier.name;
        counter.provider = earlier.provider;
        counter.unavailable = earlier.unavailable;
        counter.is_default = states_default ? counter.is_default : earlier.is_default;
        earlier = std::move(counter);
    }

    void share_per_cpu_with_slots() {
        std::set<std::string> per_cpu_sets;
        for (const XmlElement& top : tops()) {
            if (top.name == "category" && top.find("per_cpu") == "yes") {
                per_cpu_sets.insert(key_of(top, "counter_set"));
                for (const XmlElement& child : top.children) {
                    per_cpu_sets.insert(child.name == "counter_set" ? key_of(child, "name") : "");
                }
            }
        }
        for (CounterInfo& counter : events_.counters) {
            if (counter.is_slot) {
                counter.per_cpu = per_cpu_sets.contains(key_of({.attributes = counter.attributes}, "name"));
            }
        }
    }

    MergedEvents events_;
    std::string provider_;
    std::string source_;

    std::map<std::pair<std::string, std::string>, std::size_t> categories_; ///< by name and counter_set
    std::map<std::string, std::size_t> spes_;
    std::set<std::pair<std::size_t, std::string>> option_sets_;

    // What was there before this merge, and so may be replaced, once.
    std::map<std::string, Place> earlier_sets_;
    std::map<std::string, Place> earlier_events_; ///< by counter
    std::map<Identity, Place> earlier_labels_;
    std::set<std::pair<std::size_t, std::optional<std::size_t>>> taken_;

    std::set<std::string> described_;
    std::vector<std::string> retired_; ///< counters that go unless this merge describes them again
};

} // namespace

MergedEvents merge_events(MergedEvents events, const std::string& provider, std::vector<EventsDocument> documents) {
    Merger merger(std::move(events), provider);
    for (EventsDocument& document : documents) {
        merger.add(std::move(document));
    }
    return std::move(merger).finish();
}

} // namespace gharial::core
