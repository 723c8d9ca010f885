#include <gharial/provider.hpp>

#include <memory>

namespace gharial::detail {
namespace {

struct Instance {
    explicit Instance(const gharial_host* table) : host(table) {}

    Host host;
    std::vector<Option> options;
    std::optional<Request> request;
    std::unique_ptr<Provider> provider;
};

/// No exception may cross the ABI.
template <typename Call>
gharial_status answer(const gharial_host* host, Call call) noexcept {
    try {
        const Status status = call();
        if (!status.reason.empty()) {
            host->set_reason(host, status.reason.c_str());
        }
        return status.code;
    } catch (const std::exception& error) {
        host->set_reason(host, error.what());
    } catch (...) {
        host->set_reason(host, "it threw an exception that is not a std::exception");
    }
    return GHARIAL_FAILED;
}

template <Status (Provider::*function)()>
gharial_status forward_call(void* self, const gharial_host* host) {
    return answer(host, [self] { return (*static_cast<Instance*>(self)->provider.*function)(); });
}

/// For calls that have no answer, so that the user still hears of a fault.
template <void (Provider::*function)()>
void forward_notice(void* self, const gharial_host* host) {
    try {
        (*static_cast<Instance*>(self)->provider.*function)();
    } catch (const std::exception& error) {
        host->log(host, GHARIAL_LOG_WARNING, error.what());
    } catch (...) {
        host->log(host, GHARIAL_LOG_WARNING, "it threw an exception that is not a std::exception");
    }
}

gharial_status forward_open(void* self, const gharial_host* host, gharial_request* request) {
    auto& instance = *static_cast<Instance*>(self);
    return answer(host, [&] { return instance.provider->open(instance.request.emplace(*request)); });
}

gharial_status forward_adopt(void* self, const gharial_host* host, const char* counter,
                             const gharial_attribute* attributes, std::uint32_t count) {
    return answer(host, [&] {
        return static_cast<Instance*>(self)->provider->adopt(counter, Attributes({attributes, count}));
    });
}

const gharial_option* option_at(void* self, const gharial_host* /*host*/, std::uint32_t index) {
    const auto& options = static_cast<Instance*>(self)->options;
    return index < options.size() ? &options[index] : nullptr;
}

const void* find_extension(const char* name) {
    static constexpr gharial_provider_adopt adopt{sizeof adopt, forward_adopt};
    static constexpr gharial_provider_doctor doctor{sizeof doctor, forward_notice<&Provider::run_checks>};
    static constexpr gharial_provider_options options{sizeof options, option_at};
    static constexpr gharial_provider_restate restate{sizeof restate, forward_call<&Provider::restate>};
    static constexpr gharial_provider_window window{sizeof window, forward_call<&Provider::start>,
                                                    forward_notice<&Provider::stop>};
    static constexpr std::pair<std::string_view, const void*> tables[] = {{GHARIAL_EXT_ADOPT, &adopt},
                                                                          {GHARIAL_EXT_DOCTOR, &doctor},
                                                                          {GHARIAL_EXT_OPTIONS, &options},
                                                                          {GHARIAL_EXT_RESTATE, &restate},
                                                                          {GHARIAL_EXT_WINDOW, &window}};
    for (const auto& [id, table] : tables) {
        if (id == name) {
            return table;
        }
    }
    return nullptr;
}

} // namespace

void* create_provider(const gharial_host* host, Factory factory) {
    Instance* created = nullptr;
    answer(host, [&] {
        auto instance = std::make_unique<Instance>(host);
        instance->provider.reset(factory(instance->host));
        instance->options = instance->provider->options();
        for (Option& option : instance->options) {
            option.size = sizeof option;
        }
        created = instance.release();
        return Status::ok();
    });
    return created;
}

gharial_provider make_table(const ProviderInfo& info, void* (*create)(const gharial_host*)) {
    return {
        .size = sizeof(gharial_provider),
        .abi_version = GHARIAL_ABI_VERSION,
        .title = info.title,
        .version = info.version,
        .flags = info.flags,
        .reserved = 0,
        .default_rate = info.default_rate,
        .create = create,
        .destroy = [](void* self, const gharial_host* /*host*/) { delete static_cast<Instance*>(self); },
        .probe = forward_call<&Provider::probe>,
        .describe = forward_call<&Provider::describe>,
        .open = forward_open,
        .read = forward_call<&Provider::read>,
        .close = forward_notice<&Provider::close>,
        .get_extension = find_extension,
    };
}

} // namespace gharial::detail
