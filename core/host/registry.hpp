#pragma once

#include "core/apc/capture_info.hpp"
#include "core/events/catalog.hpp"
#include "core/host/provider.hpp"

#include <deque>
#include <set>

namespace gharial::core {

/// What every agent command needs before it can load providers.
struct Environment {
    Installation installation;
    std::string root;
    Board board;
    std::vector<std::string> plugin_directories;
    std::vector<Catalog::Document> users_events; ///< read already, since a pipe could block once signals are
    std::shared_ptr<SystemCalls> calls;
};

/// An eventfd, by which the writers of rings wake their reader.
UniqueFd make_wake_fd();

/// Every provider that was found, loaded side by side, and the counters that they and the user's files describe.
class Registry {
public:
    /// A provider's fault only changes its state. A user's mistake throws Error.
    Registry(const Environment& environment, const Session& session, Notes& notes, UniqueFd wake = make_wake_fd());

    std::deque<Provider>& providers() { return loaded_.providers; }
    const std::deque<Provider>& providers() const { return loaded_.providers; }
    const Provider* find(std::string_view name) const;

    const Catalog& catalog() const { return catalog_; }
    /// A derived counter that a user's file defines belongs to the provider of its first input.
    const Provider* provider_of(const CounterInfo& counter) const;
    /// Empty if it can be recorded.
    std::string why_unavailable(const CounterInfo& counter) const;
    bool is_users(const CounterInfo& counter) const { return users_counters_.contains(counter.name); }

    const Machine& machine() const { return machine_; }

    /// Ready when a ring is filling.
    int wake_fd() const { return wake_.get(); }

private:
    /// Ends the servers together, even when the constructor throws.
    struct Loaded {
        ~Loaded();
        std::deque<Provider> providers;
    };

    void load(const Environment& environment, Notes& notes);
    void configure(const Environment& environment, const Session& session, Notes& notes);
    void describe();
    /// A plugin takes a counter's name from a stock provider, or a counter that a release adds could break it.
    std::vector<Provider*> stock_first();
    void take_description(Provider& provider, const message::Described& described);
    void offer_users_counters();
    void check_formulas();

    UniqueFd wake_;
    Loaded loaded_;
    Catalog catalog_;
    std::set<std::string> users_counters_;
    Machine machine_;
};

message::Counter as_message(const CounterInfo& counter);

} // namespace gharial::core
