#include "tools/capture/manifest.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/encoding.hpp"
#include "core/input/text_file.hpp"
#include "core/input/words.hpp"
#include "core/input/xml.hpp"
#include "tools/capture/regular_file.hpp"

#include <gharial/parse.hpp>

#include <limits>
#include <set>

namespace gharial::tools {
namespace {

using core::XmlElement;

XmlElement parse_document(std::string_view text, const std::string& path, std::string_view root_name) {
    XmlElement root = core::parse_xml(text, path);
    if (root.name != root_name) {
        throw core::Error({path, root.line},
                          core::formatted("the root element is <{}>, not <{}>", root.name, root_name));
    }
    return root;
}

XmlElement read_document(const std::string& path, std::string_view root_name) {
    // A user's file may be a pipe, but one inside a capture would never be written to.
    const RegularFile file(path);
    return parse_document(core::read_text_file(file.path()), path, root_name);
}

void apply_labels(const XmlElement& element, CounterLabel& counter) {
    counter.description = element.find("description").value_or(counter.description);
    counter.title = element.find("title").value_or(counter.title);
    counter.label = element.find("name").value_or(counter.label);
    counter.units = element.find("units").value_or(counter.units);
    counter.formula = element.find("formula").value_or(counter.formula);
    counter.tracepoint = element.find("tracepoint").value_or(counter.tracepoint);
    counter.enable = element.find("enable").value_or(counter.enable);
    counter.arg = element.find("arg").value_or(counter.arg);
    counter.regex = element.find("regex").value_or(counter.regex);
    counter.value_class = core::lower_case(element.find("class").value_or(counter.value_class));
    counter.multiplier = to_real(element.value("multiplier")).value_or(counter.multiplier);
}

/// Finds the <event> that describes a recorded counter.
class EventFinder {
public:
    void add(const XmlElement& category, const XmlElement& event) {
        if (core::to_boolean(event.find("per_cpu").value_or(category.find("per_cpu").value_or(""))).value_or(false)) {
            per_cpu_.insert(&event);
        }
        if (const auto name = event.find("counter")) {
            named_.emplace(core::lower_case(*name), &event);
        } else if (const auto code = to_unsigned(event.value("event"), 0)) {
            coded_.emplace(std::pair(core::lower_case(category.value("counter_set")), *code), &event);
        }
    }

    /// A slot is named after its set, with a number, and `code` says what it counted.
    const XmlElement* find(std::string_view counter, std::optional<std::uint64_t> code) const {
        std::string name = core::lower_case(counter);
        if (const auto found = named_.find(name); found != named_.end()) {
            return found->second;
        }
        while (code && !name.empty() && name.back() >= '0' && name.back() <= '9') {
            name.pop_back();
            if (const auto found = coded_.find({name, *code}); found != coded_.end()) {
                return found->second;
            }
        }
        return nullptr;
    }

    bool is_per_cpu(const XmlElement* event) const { return per_cpu_.contains(event); }

private:
    std::set<const XmlElement*> per_cpu_;
    std::map<std::string, const XmlElement*> named_;
    std::map<std::pair<std::string, std::uint64_t>, const XmlElement*> coded_;
};

void add_recorded_counter(const std::string& path, const XmlElement& element, const EventFinder& events,
                          Manifest& manifest) {
    CounterLabel counter;
    // Counters have `type`, constants `counter`, and SPE sources `id`.
    for (const char* attribute : {"id", "counter", "type"}) {
        counter.name = element.find(attribute).value_or(counter.name);
    }
    const auto key = to_unsigned(element.value("key"), 0);
    if (!key || *key > std::numeric_limits<std::int32_t>::max() || counter.name.empty()) {
        throw core::Error({path, element.line}, "a counter needs a numeric key and a name");
    }
    if (const XmlElement* event = events.find(counter.name, to_unsigned(element.value("event"), 0))) {
        apply_labels(*event, counter);
        counter.per_cpu = events.is_per_cpu(event);
    }
    apply_labels(element, counter);
    if (!manifest.counters.emplace(static_cast<std::int32_t>(*key), std::move(counter)).second) {
        throw core::Error({path, element.line}, core::formatted("key {:#x} is used twice", *key));
    }
}

Manifest manifest_from(const XmlElement& captured, const std::string& captured_path, const XmlElement& described) {
    Manifest manifest;
    EventFinder events;
    for (const XmlElement& category : described.children) {
        for (const XmlElement& event : category.children) {
            if (event.name != "event") {
                continue;
            }
            events.add(category, event);
            for (const char* attribute : {"tracepoint", "enable"}) {
                std::string_view name = event.find(attribute).value_or("");
                const std::string_view group = take_until(name, '/');
                if (!name.empty()) {
                    manifest.tracepoint_groups.emplace(name, group);
                }
            }
        }
    }
    for (const XmlElement& list : captured.children) {
        if (list.name == "counters") {
            for (const XmlElement& counter : list.children) {
                add_recorded_counter(captured_path, counter, events, manifest);
            }
        }
    }
    return manifest;
}

} // namespace

bool CounterLabel::is_cpu_frequency() const {
    return (per_cpu && units == "Hz" && name.ends_with("_freq")) ||
           core::equal_ignoring_case(name, "ftrace_power_cpu_frequency");
}

Manifest read_manifest(const std::string& directory) {
    const std::string captured_path = directory + "/captured.xml";
    const XmlElement captured = read_document(captured_path, "captured");
    return manifest_from(captured, captured_path, read_document(directory + "/events.xml", "events"));
}

Manifest parse_manifest(std::string_view captured, std::string_view events) {
    const auto parse = [](std::string_view text, const std::string& root) {
        return parse_document(core::decode_text(text, root + ".xml"), root + ".xml", root);
    };
    return manifest_from(parse(captured, "captured"), "captured.xml", parse(events, "events"));
}

} // namespace gharial::tools
