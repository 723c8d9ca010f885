#pragma once

// The checks of single elements of events XML. Each throws Error.

#include "core/events/catalog.hpp"
#include "core/input/xml.hpp"

namespace gharial::core {

/// An attribute as it is compared: without case or the space around it. Empty if it is absent.
std::string key_of(const XmlElement& element, std::string_view attribute);

/// The one kind of fixed counter that has an event code in a category of slots.
bool is_cycle_counter(std::string_view name);

/// Checks an <event>, and rewrites its enumerated values in their usual spelling. The name is empty for one that
/// runs in a slot. `counter_set` is its category's.
CounterInfo read_event(XmlElement& event, const std::string& counter_set, const Origin& origin);

/// The slots of a <counter_set>.
std::vector<CounterInfo> read_counter_set(const XmlElement& set, const Origin& origin);

/// Names that begin with `gharial` are kept, so that a release can add one without changing what a file means.
void check_no_kept_names(const XmlElement& root, const std::string& source);

void check_option_set(const XmlElement& set, const std::string& source);

/// Rewrites the attribute as yes or no. Nothing if it is absent.
std::optional<bool> read_flag(XmlElement& element, std::string_view attribute, const Origin& origin);

} // namespace gharial::core
