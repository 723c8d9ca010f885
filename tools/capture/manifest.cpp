#include "tools/capture/manifest.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/capture/regular_file.hpp"

#include <gharial/parse.hpp>
#include <pugixml.hpp>

#include <algorithm>
#include <limits>

namespace gharial::tools {
namespace {

class XmlFile {
public:
    XmlFile(const std::string& path, std::string_view root_name) : path_(path) {
        constexpr std::uint64_t largest = 64U << 20U;
        const RegularFile file(path);
        if (file.size() > largest) {
            throw core::Error({path}, "the file is larger than the limit of " + core::byte_size_text(largest));
        }
        text_.resize(file.size());
        text_.resize(file.read(0, text_));
        const pugi::xml_parse_result result = document_.load_buffer(text_.data(), text_.size());
        if (!result) {
            throw core::Error(origin(result.offset), core::formatted("malformed XML: {}", result.description()));
        }
        if (!core::equal_ignoring_case(root().name(), root_name)) {
            throw core::Error(origin(root().offset_debug()),
                              core::formatted("the root element is <{}>, not <{}>", root().name(), root_name));
        }
    }

    pugi::xml_node root() const { return document_.document_element(); }

    core::Origin origin(std::ptrdiff_t offset) const {
        const auto before = std::string_view(text_).substr(0, std::max<std::ptrdiff_t>(offset, 0));
        return {path_, 1 + static_cast<int>(std::count(before.begin(), before.end(), '\n'))};
    }

private:
    std::string path_;
    std::string text_;
    pugi::xml_document document_;
};

std::string_view attribute_of(pugi::xml_node element, std::string_view name) {
    for (const pugi::xml_attribute attribute : element.attributes()) {
        if (core::equal_ignoring_case(attribute.name(), name)) {
            return attribute.value();
        }
    }
    return {};
}

std::vector<pugi::xml_node> children_named(pugi::xml_node parent, std::string_view name) {
    std::vector<pugi::xml_node> children;
    std::copy_if(parent.begin(), parent.end(), std::back_inserter(children),
                 [&](pugi::xml_node child) { return core::equal_ignoring_case(child.name(), name); });
    return children;
}

void apply_labels(pugi::xml_node element, CounterLabel& counter) {
    for (const auto& [name, field] : {std::pair{"title", &counter.title},
                                      {"name", &counter.label},
                                      {"units", &counter.units},
                                      {"class", &counter.value_class},
                                      {"formula", &counter.formula}}) {
        if (const std::string_view value = attribute_of(element, name); !value.empty()) {
            *field = value;
        }
    }
    counter.value_class = core::lower_case(counter.value_class);
    counter.multiplier = to_real(attribute_of(element, "multiplier")).value_or(counter.multiplier);
}

/// Finds the <event> that describes a recorded counter.
class EventFinder {
public:
    void add(pugi::xml_node category, pugi::xml_node event) {
        if (const std::string_view name = attribute_of(event, "counter"); !name.empty()) {
            named_.emplace(core::lower_case(name), event);
        } else if (const auto code = to_unsigned(attribute_of(event, "event"), 0)) {
            coded_.emplace(std::pair(core::lower_case(attribute_of(category, "counter_set")), *code), event);
        }
    }

    /// A slot is named after its set, with a number, and `code` says what it counted.
    pugi::xml_node find(std::string_view counter, std::optional<std::uint64_t> code) const {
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
        return {};
    }

private:
    std::map<std::string, pugi::xml_node> named_;
    std::map<std::pair<std::string, std::uint64_t>, pugi::xml_node> coded_;
};

void add_recorded_counter(const XmlFile& captured, pugi::xml_node element, const EventFinder& events,
                          Manifest& manifest) {
    CounterLabel counter;
    // Counters have `type`, constants `counter`, and SPE sources `id`.
    for (const char* attribute : {"id", "counter", "type"}) {
        if (const std::string_view name = attribute_of(element, attribute); !name.empty()) {
            counter.name = name;
        }
    }
    const auto key = to_unsigned(attribute_of(element, "key"), 0);
    if (!key || *key > std::numeric_limits<std::int32_t>::max() || counter.name.empty()) {
        throw core::Error(captured.origin(element.offset_debug()), "a counter needs a numeric key and a name");
    }
    apply_labels(events.find(counter.name, to_unsigned(attribute_of(element, "event"), 0)), counter);
    apply_labels(element, counter);
    if (!manifest.counters.emplace(static_cast<std::int32_t>(*key), std::move(counter)).second) {
        throw core::Error(captured.origin(element.offset_debug()), core::formatted("key {:#x} is used twice", *key));
    }
}

} // namespace

Manifest read_manifest(const std::string& directory) {
    const XmlFile captured(directory + "/captured.xml", "captured");
    const XmlFile described(directory + "/events.xml", "events");

    Manifest manifest;
    EventFinder events;
    for (const pugi::xml_node category : children_named(described.root(), "category")) {
        for (const pugi::xml_node event : children_named(category, "event")) {
            events.add(category, event);
            if (const std::string_view path = attribute_of(event, "tracepoint"); !path.empty()) {
                manifest.tracepoint_paths.emplace(path.substr(path.rfind('/') + 1), path);
            }
        }
    }
    for (const pugi::xml_node list : children_named(captured.root(), "counters")) {
        for (const pugi::xml_node element : list.children()) {
            if (element.type() == pugi::node_element) {
                add_recorded_counter(captured, element, events, manifest);
            }
        }
    }
    return manifest;
}

} // namespace gharial::tools
