#pragma once

#include "core/base/error.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gharial::core {

using Attributes = std::vector<std::pair<std::string, std::string>>; ///< names in lower case

/// A counter that can be asked for by name: an <event counter=>, or one slot of a <counter_set>.
struct CounterInfo {
    std::string name;
    std::string provider; ///< empty: defined by a user's file, and no provider has adopted it
    std::string title;
    std::string label; ///< the XML's `name`
    std::string description;
    std::string units;
    std::string value_class = "delta"; ///< delta, incident, absolute, activity or constant
    double multiplier = 1;
    int decimals = 0;             ///< places of a float that APC's integers keep
    std::uint32_t total_bits = 0; ///< above 0: the provider gives running totals of this width
    bool per_cpu = false;
    bool is_default = false;
    bool is_slot = false; ///< it needs an event code from the user
    std::optional<std::uint64_t> event_code;
    std::string formula;             ///< not empty: derived, so the reader computes it
    std::vector<std::string> inputs; ///< the counters that the formula names
    Attributes attributes;
    Origin origin;
    std::string unavailable; ///< why this machine cannot supply it; empty if it can
};

/// All events XML, merged. Every document is checked as it is added; one that throws Error changes nothing.
class Catalog {
public:
    Catalog();
    Catalog(Catalog&&) noexcept;
    Catalog& operator=(Catalog&&) noexcept;
    ~Catalog();

    struct Document {
        std::string origin;
        std::string xml;
    };

    /// All of one provider's documents, or none. A counter that another provider has described is an error, unless that
    /// one is among `yielding`. Returns the counters that such providers lost.
    std::vector<CounterInfo> add_provider(const std::string& provider, const std::vector<Document>& documents,
                                          const std::vector<std::string>& yielding = {});

    /// A -E file, merged over what is there. Counters that it introduces are in the default set unless it says
    /// default="no". A counter that it redefines keeps its provider.
    void add_user_document(const Document& document, const std::vector<std::string>& clusters = {});

    /// In the order of their first description. Pointers and references hold until the next add.
    const std::vector<CounterInfo>& counters() const;
    const CounterInfo* find(std::string_view name) const; ///< in any letter case

    void set_provider(std::string_view counter, const std::string& provider);
    void withdraw(std::string_view counter, const std::string& reason); ///< ignores an unknown name

    /// The merged <events> document, as a capture stores it: `decimals` is folded into `multiplier`.
    std::string to_xml() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace gharial::core
