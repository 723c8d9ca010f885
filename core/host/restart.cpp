#include "core/host/restart.hpp"

#include <gharial/abi/provider.h>

namespace gharial::core {

Restart::Restart(Provider& provider) : provider_(provider) {
    provider_.relaunch();
}

template <typename Request>
void Restart::ask(Step step, const Request& request) {
    step_ = step;
    asked_ = now();
    provider_.ask(request);
}

template <typename Reply>
std::optional<Reply> Restart::poll(std::uint64_t limit, std::string_view doing) {
    auto reply = provider_.check_for<Reply>(0, doing);
    if (!reply && now() - asked_ > limit) {
        provider_.time_out(limit, doing);
    }
    return reply;
}

bool Restart::is_good(const message::Answer& answer) {
    if (!provider_.accept(answer)) {
        provider_.fail(provider_.reason());
    }
    return provider_.is_ok();
}

std::optional<message::Opened> Restart::advance() {
    constexpr std::uint64_t limit_to_load = 3 * second;
    constexpr std::uint64_t limit_to_open = 10 * second;
    switch (step_) {
    case Step::loading:
        if (const auto loaded = poll<message::Loaded>(limit_to_load, "while loading");
            loaded && is_good(loaded->answer)) {
            ask(Step::probing, message::Describe{provider_.option_values});
        }
        break;
    case Step::probing:
        if (const auto described = poll<message::Described>(limit_to_load, "while probing");
            described && is_good(described->probe) && is_good(described->describe)) {
            ask(Step::adopting, message::Adopt(provider_.last_adopt()));
        }
        break;
    case Step::adopting:
        if (poll<message::Adopted>(limit_to_load, "while adopting counters")) {
            message::Open request = provider_.last_open();
            // A launched command is no longer held before its exec.
            request.flags = (request.flags & ~std::uint32_t{GHARIAL_REQUEST_LAUNCHED}) | GHARIAL_REQUEST_RESTARTED;
            ask(Step::opening, request);
        }
        break;
    case Step::opening:
        if (auto opened = poll<message::Opened>(limit_to_open, "while opening"); opened && is_good(opened->answer)) {
            if (opened->answer.status == GHARIAL_OK) {
                return opened;
            }
            provider_.fail("it found nothing to record");
        }
        break;
    }
    return std::nullopt;
}

} // namespace gharial::core
