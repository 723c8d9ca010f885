#include "core/host/registry.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/host/options.hpp"
#include "core/host/unused_settings.hpp"

#include <gharial/abi/provider.h>

#include <sys/eventfd.h>

#include <map>

namespace gharial::core {
namespace {

constexpr std::uint64_t loading_limit = 3 * second;

Machine unnamed_machine(const std::string& root) {
    Machine machine{read_topology(root)};
    for (const Cpu& cpu : machine.topology.cpus) {
        machine.core_names.push_back(cpu.id ? formatted("Unknown ({:#05x})", *cpu.id) : cpu.model);
    }
    machine.clusters.resize(machine.core_names.size());
    return machine;
}

std::vector<std::string> stock_names(const std::deque<Provider>& providers) {
    std::vector<std::string> names;
    for (const Provider& provider : providers) {
        if (provider.is_stock()) {
            names.push_back(provider.name());
        }
    }
    return names;
}

void warn_of_dropped(Provider& plugin, const std::vector<CounterInfo>& dropped) {
    std::map<std::string, std::vector<std::string>> by_provider;
    for (const CounterInfo& counter : dropped) {
        by_provider[counter.provider].push_back(counter.name);
    }
    for (const auto& [stock, names] : by_provider) {
        plugin.warn(
            formatted("its counters' names clash with those of {}, which goes without {}", stock, join(names, ", ")));
    }
}

} // namespace

Registry::Loaded::~Loaded() {
    for (Provider& provider : providers) {
        provider.hang_up();
    }
    const std::uint64_t deadline = now() + loading_limit;
    for (Provider& provider : providers) {
        provider.await_end(deadline);
    }
}

UniqueFd make_wake_fd() {
    return UniqueFd(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
}

Registry::Registry(const Environment& environment, const Session& session, Notes& notes, UniqueFd wake)
    : wake_(std::move(wake)), machine_(unnamed_machine(environment.root)) {
    if (!wake_) {
        throw system_failure("cannot make an eventfd", errno);
    }
    load(environment, notes);
    configure(environment, session, notes);
    describe();
    refuse_flags_of_failed_providers(providers(), session);
    for (const Catalog::Document& document : environment.users_events) {
        catalog_.add_user_document(document, machine_.distinct_clusters());
    }
    offer_users_counters();
    check_formulas();
}

const Provider* Registry::find(std::string_view name) const {
    for (const Provider& provider : providers()) {
        if (equal_ignoring_case(provider.name(), name)) {
            return &provider;
        }
    }
    return nullptr;
}

const Provider* Registry::provider_of(const CounterInfo& counter) const {
    const CounterInfo* owned = &counter;
    while (owned != nullptr && owned->provider.empty() && !owned->inputs.empty()) {
        owned = catalog_.find(owned->inputs.front());
    }
    return owned != nullptr ? find(owned->provider) : nullptr;
}

std::string Registry::why_unavailable(const CounterInfo& counter) const {
    if (!counter.unavailable.empty()) {
        return counter.unavailable;
    }
    const Provider* provider = find(counter.provider);
    if (provider != nullptr && !provider->is_ok()) {
        return formatted("{} is {}: {}", provider->name(), apc::name_of(provider->state()), provider->reason());
    }
    return {};
}

void Registry::load(const Environment& environment, Notes& notes) {
    const auto& named = environment.board.providers;
    for (ProviderFile& file : find_providers(environment.installation, environment.plugin_directories, notes)) {
        const auto rules = named.find(lower_case(file.name));
        providers()
            .emplace_back(providers().size(), std::move(file), rules != named.end() ? rules->second : ProviderRules(),
                          notes)
            .launch(environment.installation, environment.root, wake_.get(), environment.calls);
    }
    const std::uint64_t asked = now();
    for (Provider& provider : providers()) {
        if (auto loaded = provider.await<message::Loaded>(asked, loading_limit, "while loading")) {
            provider.about = std::move(*loaded);
            if (provider.about.answer.status != GHARIAL_OK) {
                provider.accept({GHARIAL_FAILED, provider.about.answer.reason});
                provider.await_end(now() + second);
            }
        }
    }
}

void Registry::configure(const Environment& environment, const Session& session, Notes& notes) {
    const Settings none;
    for (Provider& provider : providers()) {
        if (provider.is_ok()) {
            const auto own = session.providers.find(lower_case(provider.name()));
            provider.option_values = resolve_options(provider.name(), provider.about.options,
                                                     {provider.rules().options, session.shared,
                                                      own != session.providers.end() ? own->second.options : none,
                                                      environment.board.memory_bytes.has_value()});
        }
    }
    report_unused_settings(providers(), environment.board, session, notes);
}

void Registry::describe() {
    for (Provider& provider : providers()) {
        provider.ask(message::Describe{provider.option_values});
    }
    const std::uint64_t asked = now();
    for (Provider* provider : stock_first()) {
        if (const auto described = provider->await<message::Described>(asked, loading_limit, "while probing")) {
            take_description(*provider, *described);
        }
    }
}

std::vector<Provider*> Registry::stock_first() {
    std::vector<Provider*> ordered;
    for (Provider& provider : providers()) {
        ordered.push_back(&provider);
    }
    std::stable_partition(ordered.begin(), ordered.end(),
                          [](const Provider* provider) { return provider->is_stock(); });
    return ordered;
}

void Registry::take_description(Provider& provider, const message::Described& described) {
    if (provider.accept(described.probe)) {
        provider.accept(described.describe);
    }
    std::vector<Catalog::Document> documents;
    documents.reserve(described.documents.size());
    for (const message::Pair& document : described.documents) {
        documents.push_back({document.name, document.value});
    }
    try {
        const auto yielding = provider.is_stock() ? std::vector<std::string>() : stock_names(providers());
        warn_of_dropped(provider, catalog_.add_provider(provider.name(), documents, yielding));
    } catch (const Error& error) {
        provider.accept({GHARIAL_FAILED, formatted("its events XML is wrong: {}", error.what())});
        return;
    }
    for (const message::Pair& withdrawn : described.withdrawn) {
        if (const CounterInfo* counter = catalog_.find(withdrawn.name);
            counter != nullptr && counter->provider == provider.name()) {
            catalog_.withdraw(withdrawn.name, withdrawn.value.empty() ? "this machine lacks it" : withdrawn.value);
        }
    }
    for (const message::CpuName& named : described.cpus) {
        if (named.cpu < machine_.clusters.size()) {
            machine_.core_names[named.cpu] = named.core.empty() ? machine_.core_names[named.cpu] : named.core;
            machine_.clusters[named.cpu] = named.cluster.empty() ? machine_.clusters[named.cpu] : named.cluster;
        }
    }
}

void Registry::offer_users_counters() {
    message::Adopt offer;
    for (const CounterInfo& counter : catalog_.counters()) {
        if (counter.provider.empty()) {
            users_counters_.insert(counter.name);
            if (counter.formula.empty()) {
                offer.counters.push_back(as_message(counter));
            }
        }
    }
    for (Provider& provider : providers()) {
        if (offer.counters.empty()) {
            return;
        }
        provider.ask(offer);
        auto adopted = provider.await<message::Adopted>(now(), loading_limit, "while adopting counters")
                           .value_or(message::Adopted());
        adopted.answers.resize(offer.counters.size(), {GHARIAL_NOTHING});
        auto answer = adopted.answers.begin();
        for (message::Counter& counter : std::exchange(offer.counters, {})) {
            const auto& [status, reason] = *answer++;
            if (status == GHARIAL_INVALID) {
                throw Error(catalog_.find(counter.name)->origin, formatted("{}: {}", counter.name, reason));
            }
            if (status == GHARIAL_NOTHING) {
                offer.counters.push_back(std::move(counter));
                continue;
            }
            catalog_.set_provider(counter.name, provider.name());
            if (status != GHARIAL_OK) {
                catalog_.withdraw(counter.name, reason);
            }
        }
    }
    for (const message::Counter& counter : offer.counters) {
        catalog_.withdraw(counter.name, formatted("no running provider takes this counter, which {} defines",
                                                  catalog_.find(counter.name)->origin.text()));
    }
}

void Registry::check_formulas() {
    // One derived counter may feed another, so go round until nothing changes.
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (const CounterInfo& counter : catalog_.counters()) {
            for (const std::string& name : counter.inputs) {
                const CounterInfo* input = catalog_.find(name);
                const std::string why = input != nullptr ? why_unavailable(*input) : "no such counter is known";
                if (!why.empty() && counter.unavailable.empty()) {
                    catalog_.withdraw(counter.name, formatted("it needs {}: {}", name, why));
                    has_changed = true;
                }
            }
        }
    }
}

message::Counter as_message(const CounterInfo& counter) {
    message::Counter result{.name = counter.name,
                            .flags = counter.event_code ? std::uint32_t{GHARIAL_COUNTER_HAS_EVENT} : 0,
                            .total_bits = counter.total_bits,
                            .event_code = counter.event_code.value_or(0)};
    for (const auto& [name, value] : counter.attributes) {
        result.attributes.push_back({name, value});
    }
    return result;
}

} // namespace gharial::core
