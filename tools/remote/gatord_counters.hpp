#pragma once

#include "core/events/catalog.hpp"
#include "core/input/xml.hpp"
#include "tools/remote/client.hpp"

#include <map>

namespace gharial::tools {

/// The counters that a gatord offers, from its counters, events and defaults documents.
class GatordCounters {
public:
    /// Throws Error.
    explicit GatordCounters(Client& client);

    /// In name order. A slot that gatord fills by default has that event's code.
    const std::vector<core::CounterInfo>& counters() const { return counters_; }

    /// The session's counters, or else the default set. Throws Error.
    std::string configuration_xml(const core::Session& session, core::Console& console) const;

private:
    using Choices = std::map<std::string, core::CounterChoice>; ///< by gatord's name

    core::CounterInfo* find(std::string_view name);
    void describe(const core::XmlElement& events);
    void mark_defaults(const core::XmlElement& defaults);
    void choose(const core::CounterChoice& choice, Choices& chosen, core::Console& console) const;

    std::vector<core::CounterInfo> counters_;
    std::map<std::string, std::size_t> places_; ///< by lower-case name
    std::vector<std::string> clusters_;
};

} // namespace gharial::tools
