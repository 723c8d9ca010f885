#include "tools/plugin/trial.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/events/catalog.hpp"
#include "core/host/options.hpp"
#include "core/provider/library.hpp"
#include "tools/plugin/trial_captures.hpp"

#include <dlfcn.h>

#include <exception>

namespace gharial::tools::plugin {
namespace {

const char* fix_for_loading(std::string_view fault) {
    constexpr std::pair<std::string_view, const char*> fixes[] = {
        {"of the provider ABI", "build it with this gharial's SDK"},
        {"it is built for", "check it with a gharial of its own architecture, or pass --no-run"},
        {"undefined symbol",
         "link the library that has that symbol. The host has none to give: call it through its table"},
        {"version `", "build it against the libraries of the oldest system that it must run on"},
        {"cannot open shared object", "install that library, link it statically, or open it with dlopen in probe"},
        {"export gharial_entry", "export gharial_entry"},
        {"table", "return a static gharial_provider, with size, abi_version, describe and read set"},
    };
    for (const auto& [words, fix] : fixes) {
        if (fault.find(words) != std::string_view::npos) {
            return fix;
        }
    }
    return "link it again, with -shared and -fPIC";
}

std::optional<gharial_provider> load_table(const Subject& subject, Reporter& reporter) {
    gharial_provider table{};
    reporter.enter("loading");
    try {
        table = core::load_provider_library(subject.path);
    } catch (const core::Error& error) {
        reporter.fail(Check::load, error.what(), fix_for_loading(error.what()));
        return std::nullopt;
    }
    reporter.enter("");

    // This program has libraries that the agent lacks. A handle searches only the file and those that it names.
    void* handle = ::dlopen(subject.path.c_str(), RTLD_NOW | RTLD_NOLOAD);
    std::vector<std::string> borrowed = subject.loose_imports;
    std::erase_if(borrowed, [handle](const std::string& name) { return ::dlsym(handle, name.c_str()) != nullptr; });
    if (!borrowed.empty()) {
        reporter.fail(Check::load, "none of the libraries that it names has " + symbols_text(borrowed),
                      "link the library that does: it loads only where the host happens to have it");
    }
    reporter.pass(Check::load, core::formatted("version {} of the ABI", table.abi_version));
    return table;
}

void set_options(const Subject& subject, const core::Settings& settings, testing::FakeHost& host, Reporter& reporter) {
    std::vector<core::message::Option> declared;
    const core::Settings none;
    for (const testing::DeclaredOption& option : host.description().options) {
        declared.push_back({.name = option.name,
                            .default_value = option.default_value,
                            .choices = option.choices,
                            .kind = option.type,
                            .minimum = option.minimum,
                            .maximum = option.maximum});
        if (option.name.empty() || option.name != core::lower_case(option.name) ||
            option.type > GHARIAL_OPTION_CHOICE) {
            reporter.fail(Check::options, "the option '" + option.name + "' has a bad name or type",
                          "name it in lower case, and give it one of the GHARIAL_OPTION_ types");
        } else if (!option.default_value.empty()) {
            try {
                const core::Settings as_if_set{{option.name, {option.default_value, {"its default"}}}};
                core::resolve_options(subject.name, {declared.back()}, {none, none, as_if_set});
            } catch (const core::Error& error) {
                reporter.fail(Check::options, error.what(), "give a default that a user could set");
            }
        }
    }
    reporter.pass(Check::options, core::formatted("{} declared", declared.size()));
    for (const core::message::Pair& value : core::resolve_options(subject.name, declared, {none, none, settings})) {
        host.set_option(value.name, value.value);
    }
}

/// Those that can be asked for by name alone. Nothing if the XML is wrong.
std::optional<std::vector<testing::Counter>> described_counters(const Subject& subject,
                                                                const testing::Description& description,
                                                                bool needs_counters, Reporter& reporter) {
    std::vector<core::Catalog::Document> documents;
    documents.reserve(description.events.size());
    for (const testing::Document& document : description.events) {
        documents.push_back({document.origin, document.xml});
    }
    core::Catalog catalog;
    try {
        catalog.add_provider(subject.name, documents);
    } catch (const core::Error& error) {
        reporter.fail(Check::xml, error.what(), "correct that line; events-xml.md in the manual describes the format");
        return std::nullopt;
    }
    for (const auto& withdrawn : description.withdrawn) {
        catalog.withdraw(withdrawn.first, "withdrawn");
    }
    std::vector<testing::Counter> counters;
    for (const core::CounterInfo& counter : catalog.counters()) {
        for (const std::string& input : counter.inputs) {
            if (catalog.find(input) == nullptr) {
                reporter.warn(
                    Check::xml,
                    core::formatted("the formula of {} needs {}, which it does not describe", counter.name, input),
                    "correct the name, unless that counter is another provider's");
            }
        }
        if (counter.formula.empty() && !counter.is_slot && counter.unavailable.empty()) {
            counters.push_back({counter.name, counter.attributes, counter.event_code, counter.total_bits});
        }
    }
    if (catalog.counters().empty() && needs_counters) {
        reporter.warn(Check::xml, "it describes no counter, so it is opened only for those that users define",
                      "call add_events in describe, or set GHARIAL_PROVIDER_ALWAYS_OPEN");
    }
    reporter.pass(Check::xml, core::formatted("{} counter{}", catalog.counters().size(),
                                              catalog.counters().size() == 1 ? "" : "s"));
    return counters;
}

void try_provider(const Subject& subject, const CheckOptions& options, bool is_always_open, Trial& trial) {
    if (!trial.accept("create", trial.host.create())) {
        return;
    }
    set_options(subject, options.settings, trial.host, trial.reporter);
    const bool is_usable = trial.accept("probe", trial.host.probe());
    const Status described = trial.host.describe();
    const bool is_described = is_usable && trial.accept("describe", described);
    const auto counters =
        described_counters(subject, trial.host.description(), is_described && !is_always_open, trial.reporter);
    trial.host.run_checks();
    if (!is_described || !counters) {
        return;
    }
    if (counters->empty() && !is_always_open) {
        trial.reporter.give_up("it offers no counter that can be opened by name alone");
        return;
    }
    try_captures(*counters, trial);
}

} // namespace

void run_trial(const Subject& subject, const CheckOptions& options, Reporter& reporter) {
    const auto table = load_table(subject, reporter);
    if (!table) {
        return;
    }
    reporter.begin(Check::lifecycle);
    testing::FakeHost host(&*table, options.root);
    // An exception must keep the name of the call that it left.
    host.watch_calls([&reporter](const char* call) { reporter.enter(std::uncaught_exceptions() == 0 ? call : ""); });
    Trial trial{host, reporter};
    try_provider(subject, options, (table->flags & GHARIAL_PROVIDER_ALWAYS_OPEN) != 0, trial);
    reporter.begin(Check::lifecycle);
    trial.host.destroy();
    trial.report_violations();
}

} // namespace gharial::tools::plugin
