#include "core/provider/loaded_provider.hpp"

#include "core/base/error.hpp"
#include "core/provider/library.hpp"

namespace gharial::core {
namespace {

std::string or_unexplained(std::string reason) {
    return reason.empty() ? "it gave no reason" : std::move(reason);
}

} // namespace

/// A copy, in which a function that the provider lacks or predates is null.
template <typename Table>
Table LoadedProvider::extension(const char* id) const {
    Table known{};
    if (const void* table = table_.get_extension != nullptr ? table_.get_extension(id) : nullptr) {
        std::memcpy(&known, table, std::min<std::size_t>(static_cast<const Table*>(table)->size, sizeof known));
    }
    return known;
}

template <typename Function, typename... Arguments>
message::Answer LoadedProvider::call(Function function, Arguments... arguments) {
    gharial_status status = GHARIAL_OK;
    services_.reason.clear();
    if (services_.emitter) {
        services_.emitter->begin_call(now());
    }
    if (function != nullptr) {
        if constexpr (std::is_void_v<decltype(function(self_, &services_.table, arguments...))>) {
            function(self_, &services_.table, arguments...);
        } else {
            status = function(self_, &services_.table, arguments...);
        }
    }
    const bool is_fault = status != GHARIAL_OK && status != GHARIAL_NOTHING;
    return {status, is_fault ? or_unexplained(services_.reason) : std::string()};
}

LoadedProvider::LoadedProvider(const std::string& path, Services& services)
    : services_(services), table_(load_provider_library(path)) {
    if (table_.create != nullptr && (self_ = table_.create(&services_.table)) == nullptr) {
        throw Error("it could not be created: " + or_unexplained(services_.reason));
    }
}

LoadedProvider::~LoadedProvider() {
    stop();
    call(table_.destroy);
}

message::Loaded LoadedProvider::introduce() {
    constexpr std::uint32_t most_options = 1000;
    const auto copy = [](const char* text) { return std::string(text_of(text)); };
    message::Loaded loaded{{}, copy(table_.title), copy(table_.version), table_.flags, table_.default_rate};
    const auto options = extension<gharial_provider_options>(GHARIAL_EXT_OPTIONS);
    for (std::uint32_t index = 0; options.get != nullptr && index < most_options; ++index) {
        const gharial_option* option = options.get(self_, &services_.table, index);
        if (option == nullptr) {
            break;
        }
        loaded.options.push_back({copy(option->name), copy(option->description), copy(option->default_value),
                                  copy(option->choices), option->type, option->flags, option->minimum,
                                  option->maximum});
    }
    return loaded;
}

message::Described LoadedProvider::describe(const message::Describe& request) {
    services_.options = request.options;
    services_.described.probe = call(table_.probe);
    services_.described.describe = call(table_.describe);
    return std::exchange(services_.described, {});
}

message::Adopted LoadedProvider::adopt(const message::Adopt& request) {
    const auto function = extension<gharial_provider_adopt>(GHARIAL_EXT_ADOPT).adopt;
    message::Adopted adopted;
    for (const message::Counter& counter : request.counters) {
        const std::vector<gharial_attribute> attributes = attributes_of(counter);
        adopted.answers.push_back(function == nullptr ? message::Answer{GHARIAL_NOTHING}
                                                      : call(function, counter.name.c_str(), attributes.data(),
                                                             static_cast<std::uint32_t>(attributes.size())));
    }
    return adopted;
}

message::Checked LoadedProvider::run_checks() {
    call(extension<gharial_provider_doctor>(GHARIAL_EXT_DOCTOR).run_checks);
    return std::exchange(services_.checked, {});
}

message::Opened LoadedProvider::open(message::Open request, RingWriter ring) {
    request_.emplace(std::move(request));
    services_.emitter.emplace(std::move(ring));
    services_.schedule.emplace(services_.channel.fd());
    services_.opened.answer = call(table_.open, request_->table());
    services_.opened.rate = request_->granted_rate();
    services_.opened.grants = request_->grants();
    if (services_.opened.answer.status != GHARIAL_OK) {
        request_.reset();
        services_.emitter.reset();
        services_.schedule.reset();
    }
    return std::exchange(services_.opened, {});
}

message::Started LoadedProvider::start() {
    if (!request_) {
        return {{GHARIAL_FAILED, "it is not open"}};
    }
    services_.emitter->allow_waits();
    const message::Answer answer = call(extension<gharial_provider_window>(GHARIAL_EXT_WINDOW).start);
    has_started_ = answer.status == GHARIAL_OK;
    if (!has_started_) {
        close();
        return {answer};
    }
    // Before the command runs, so that running totals have their first reading.
    services_.schedule->start(request_->granted_rate(), now());
    read();
    return {};
}

void LoadedProvider::read_until_message() {
    while (has_started_ && services_.schedule->wait() == ReadSchedule::Due::read) {
        read();
    }
}

void LoadedProvider::restate() {
    const auto function = extension<gharial_provider_restate>(GHARIAL_EXT_RESTATE).restate;
    if (!has_started_ || function == nullptr) {
        return;
    }
    read();
    services_.emitter->description(record::RestateBegin{});
    services_.emitter->ring().set_read_began(now());
    const bool is_whole = call(function).status == GHARIAL_OK;
    services_.emitter->ring().set_read_began(0);
    services_.emitter->description(record::RestateEnd{is_whole ? 1U : 0U});
}

message::Stopped LoadedProvider::stop() {
    if (std::exchange(has_started_, false)) {
        call(extension<gharial_provider_window>(GHARIAL_EXT_WINDOW).stop);
        read();
        if (const auto shortfall = services_.schedule->shortfall()) {
            services_.log(GHARIAL_LOG_WARNING, *shortfall);
        }
    }
    if (request_) {
        close();
    }
    if (read_failure_ && !has_read_) {
        return {{GHARIAL_FAILED, "every read failed: " + *read_failure_}};
    }
    return {};
}

void LoadedProvider::read() {
    const std::uint64_t began = now();
    services_.reason.clear();
    services_.emitter->begin_call(began);
    services_.emitter->ring().set_read_began(began);
    const gharial_status status = table_.read(self_, &services_.table);
    services_.emitter->ring().set_read_began(0);
    const bool has_failed = status != GHARIAL_OK && status != GHARIAL_NOTHING;
    has_read_ = has_read_ || !has_failed;
    if (has_failed || (status == GHARIAL_NOTHING && !services_.schedule->has_watches())) {
        services_.emitter->data(record::FailedRead{began});
    }
    if (has_failed && read_failure_ != or_unexplained(services_.reason)) {
        read_failure_ = or_unexplained(services_.reason);
        services_.log(GHARIAL_LOG_WARNING, "a read failed: " + *read_failure_);
    }
    const ReadSchedule::Stall stall = services_.schedule->read_finished(began, status == GHARIAL_OK);
    for (std::uint64_t tick = stall.from; tick < stall.until; tick += stall.period) {
        services_.emitter->data(record::FailedRead{tick});
    }
}

void LoadedProvider::close() {
    call(table_.close);
    services_.emitter.reset();
    services_.schedule.reset();
    request_.reset();
}

} // namespace gharial::core
