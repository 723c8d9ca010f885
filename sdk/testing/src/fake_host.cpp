#include "event_finder.hpp"
#include "fake_root.hpp"
#include "host_state.hpp"

#include <algorithm>
#include <stdexcept>

namespace gharial::testing {
namespace {

void require(bool condition, const std::string& otherwise) {
    if (!condition) {
        throw std::logic_error("FakeHost: " + otherwise);
    }
}

/// The time from one of the provider's functions being called to its return.
class CallScope {
public:
    CallScope(HostState& state, const char* name) : state_(state) {
        if (state.watcher) {
            state.watcher(name);
        }
        state.call = name;
        state.call_time = state.now();
        state.reason.clear();
    }
    CallScope(const CallScope&) = delete;
    CallScope& operator=(const CallScope&) = delete;
    ~CallScope() {
        state_.call = {};
        if (state_.watcher) {
            state_.watcher("");
        }
    }

private:
    HostState& state_;
};

template <typename Table>
Table provider_extension(HostState& state, const char* id) {
    const CallScope scope(state, "get_extension");
    return known_part<Table>(state.provider.get_extension != nullptr ? state.provider.get_extension(id) : nullptr);
}

Status answered(HostState& state, const std::string& name, gharial_status code) {
    if (code < GHARIAL_OK || code > GHARIAL_INVALID) {
        state.violate(Violation::Kind::lifecycle, name + " answered a number that is not a gharial_status",
                      "answer GHARIAL_FAILED, and put the errno's text in set_reason");
    } else if (code != GHARIAL_OK && code != GHARIAL_NOTHING && state.reason.empty()) {
        state.violate(Violation::Kind::lifecycle, name + " did not succeed, and gave no reason",
                      "say why with set_reason first: the user sees nothing else");
    }
    return {code, code == GHARIAL_OK || code == GHARIAL_NOTHING ? std::string() : state.reason};
}

/// Makes a call, unless the provider lacks it.
template <typename Result, typename... Arguments>
Status call_provider(HostState& state, const char* name, Result (*function)(void*, const gharial_host*, Arguments...),
                     Arguments... arguments) {
    if (function == nullptr) {
        return Status::ok();
    }
    const CallScope scope(state, name);
    if constexpr (std::is_void_v<Result>) {
        function(state.self, &state.table, arguments...);
        return Status::ok();
    } else {
        return answered(state, name, function(state.self, &state.table, arguments...));
    }
}

void fill_request(OpenRequest& request, const Target& target, double rate) {
    request.pids = target.pids;
    request.counters.reserve(request.asked.size());
    for (const Counter& asked : request.asked) {
        std::vector<gharial_attribute>& attributes = request.attributes.emplace_back();
        for (const auto& [name, value] : asked.attributes) {
            attributes.push_back({name.c_str(), value.c_str()});
        }
        gharial_counter& counter = request.counters.emplace_back();
        counter.size = sizeof counter;
        counter.flags = asked.event_code ? GHARIAL_COUNTER_HAS_EVENT : 0;
        counter.event_code = asked.event_code.value_or(0);
        counter.name = asked.name.c_str();
        counter.attributes = attributes.data();
        counter.attribute_count = attributes.size();
        counter.total_bits = asked.total_bits;
        request.pointers.push_back(&counter);
    }
    request.table.size = sizeof request.table;
    request.table.flags = target.flags;
    request.table.rate = rate;
    request.table.counters = request.pointers.data();
    request.table.pids = request.pids.data();
    request.table.counter_count = request.pointers.size();
    request.table.pid_count = request.pids.size();
}

void take_grants(HostState& state) {
    state.capture.rate = state.request->table.rate;
    for (std::size_t index = 0; index < state.request->counters.size(); ++index) {
        const gharial_counter& counter = state.request->counters[index];
        const std::string& name = state.request->asked[index].name;
        if (counter.grant == GHARIAL_GRANT_REFUSED &&
            (state.capture.refused[name] = text_from(counter.reason)).empty()) {
            state.violate(Violation::Kind::lifecycle, "open refused " + name + ", and gave no reason",
                          "set the counter's `reason`: the user sees nothing else");
        }
    }
}

} // namespace

FakeHost::FakeHost(const gharial_provider* provider, const std::optional<std::string>& root)
    : state_(std::make_unique<HostState>()) {
    state_->provider = known_part<gharial_provider>(provider);
    require(state_->provider.abi_version == GHARIAL_ABI_VERSION && state_->provider.describe != nullptr &&
                state_->provider.read != nullptr,
            "the provider's table needs size, abi_version, describe and read");
    state_->root = root ? *root : make_fake_root();
    state_->owns_root = !root;
    state_->table = make_host_table(*state_);
}

FakeHost::~FakeHost() {
    destroy();
    if (state_->owns_root) {
        remove_fake_root(state_->root);
    }
}

void FakeHost::write_file(const std::string& path, const std::string& text) {
    require(!state_->root.empty(), "it does not write to the real machine's files");
    write_fake_file(state_->root, path, text);
}

void FakeHost::set_option(const std::string& name, const std::string& value) {
    require(!state_->is_probed, "options are set before probe");
    state_->option_values[name] = value;
}

void FakeHost::answer_ioctls(std::function<std::int32_t(std::int32_t, std::uint32_t, std::uintptr_t)> driver) {
    state_->driver = std::move(driver);
}

void FakeHost::watch_calls(std::function<void(const char*)> watcher) {
    state_->watcher = std::move(watcher);
}

void FakeHost::advance(std::uint64_t nanoseconds) {
    state_->clock_offset += nanoseconds;
}

Status FakeHost::load() {
    if (Status created = create(); !created.is_ok()) {
        return created;
    }
    Status probed = probe();
    Status described = describe();
    return probed.is_ok() ? std::move(described) : std::move(probed);
}

Status FakeHost::create() {
    constexpr std::uint32_t most_options = 1000;
    HostState& state = *state_;
    require(!state.is_created && !state.is_probed, "it runs one provider, once");
    if (state.provider.create != nullptr) {
        const CallScope scope(state, "create");
        if ((state.self = state.provider.create(&state.table)) == nullptr) {
            return answered(state, "create", GHARIAL_FAILED);
        }
    }
    state.is_created = true;
    const auto get = provider_extension<gharial_provider_options>(state, GHARIAL_EXT_OPTIONS).get;
    for (std::uint32_t index = 0; get != nullptr && index < most_options; ++index) {
        const CallScope scope(state, "the options' get");
        const gharial_option* option = get(state.self, &state.table, index);
        if (option == nullptr) {
            break;
        }
        state.description.options.push_back({text_from(option->name), text_from(option->description),
                                             text_from(option->default_value), text_from(option->choices), option->type,
                                             option->minimum, option->maximum});
    }
    return Status::ok();
}

Status FakeHost::probe() {
    require(state_->is_created && !state_->is_probed, "probe comes once, after create");
    for (const DeclaredOption& option : state_->description.options) {
        state_->option_values.emplace(option.name, option.default_value);
    }
    for (const auto& set : state_->option_values) {
        const auto& declared = state_->description.options;
        require(
            std::any_of(declared.begin(), declared.end(), [&set](const auto& one) { return one.name == set.first; }),
            "the provider has no option " + set.first);
    }
    state_->is_probed = true;
    return call_provider(*state_, "probe", state_->provider.probe);
}

Status FakeHost::describe() {
    require(state_->is_created && state_->is_probed && !state_->is_described, "describe comes once, after probe");
    state_->is_described = true;
    return call_provider(*state_, "describe", state_->provider.describe);
}

void FakeHost::run_checks() {
    require(state_->is_described && !state_->request, "run_checks comes after load, and never while open");
    call_provider(*state_, "run_checks",
                  provider_extension<gharial_provider_doctor>(*state_, GHARIAL_EXT_DOCTOR).run_checks);
}

Status FakeHost::open(const std::vector<std::string>& names, const Target& target) {
    std::vector<Counter> counters;
    for (const std::string& name : names) {
        std::optional<Counter> counter = find_event(state_->description.events, name);
        require(counter.has_value(), "the provider has described no counter " + name);
        require(state_->description.withdrawn.count(name) == 0, "the provider has withdrawn " + name);
        counters.push_back(std::move(*counter));
    }
    return open_counters(std::move(counters), target);
}

Status FakeHost::open_counters(std::vector<Counter> counters, const Target& target) {
    constexpr double usual_rate = 10;
    HostState& state = *state_;
    require(state.is_described && !state.request, "open comes after load, or after close");
    state.capture = {};
    state.timeline = {};
    state.is_of_threads.clear();
    state.instance_names.clear();
    state.open_time = state.now();
    state.request.emplace().asked = std::move(counters);
    const double own_rate = state.provider.default_rate > 0 ? state.provider.default_rate : usual_rate;
    fill_request(*state.request, target, target.rate != 0 ? target.rate : own_rate);

    Status status = call_provider(state, "open", state.provider.open, &state.request->table);
    if (status.is_ok()) {
        take_grants(state);
        status =
            call_provider(state, "start", provider_extension<gharial_provider_window>(state, GHARIAL_EXT_WINDOW).start);
        if (!status.is_ok()) {
            call_provider(state, "close", state.provider.close);
        }
    }
    if (!status.is_ok()) {
        state.request.reset();
    }
    return status;
}

Status FakeHost::read() {
    require(state_->request.has_value(), "read comes after an open that succeeded");
    return call_provider(*state_, "read", state_->provider.read);
}

Status FakeHost::restate() {
    require(state_->request.has_value(), "restate comes after an open that succeeded");
    const auto function = provider_extension<gharial_provider_restate>(*state_, GHARIAL_EXT_RESTATE).restate;
    return function != nullptr ? call_provider(*state_, "restate", function) : Status::nothing();
}

Status FakeHost::close() {
    if (!state_->request) {
        return Status::nothing();
    }
    call_provider(*state_, "stop", provider_extension<gharial_provider_window>(*state_, GHARIAL_EXT_WINDOW).stop);
    Status last = call_provider(*state_, "read", state_->provider.read);
    call_provider(*state_, "close", state_->provider.close);
    state_->request.reset();
    return last;
}

void FakeHost::destroy() {
    close();
    if (state_->is_created) {
        call_provider(*state_, "destroy", state_->provider.destroy);
    }
    state_->is_created = state_->is_described = false;
}

const Description& FakeHost::description() const {
    return state_->description;
}

const Capture& FakeHost::capture() const {
    return state_->capture;
}

std::vector<double> FakeHost::numbers(const std::string& counter, std::uint32_t instance) const {
    std::vector<double> found;
    for (const Reading& reading : state_->capture.readings) {
        const gharial_value& value = reading.value;
        if (reading.counter == counter && value.instance == instance && value.type != GHARIAL_VALUE_MISSING) {
            found.push_back(value.type == GHARIAL_VALUE_REAL ? value.as.real : static_cast<double>(value.as.integer));
        }
    }
    return found;
}

void FakeHost::forget_data() {
    state_->capture.readings.clear();
    state_->capture.jobs.clear();
    state_->capture.off_periods.clear();
    state_->capture.raw.clear();
    state_->timeline.forget_series();
}

std::vector<Violation> FakeHost::violations() const {
    const std::lock_guard lock(state_->violations_mutex);
    return state_->violations;
}

} // namespace gharial::testing
