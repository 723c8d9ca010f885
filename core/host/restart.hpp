#pragma once

#include "core/host/provider.hpp"

namespace gharial::core {

/// Takes a new process of a provider that died as far as open, by asking it all that the first was asked. It never
/// waits for a reply, so the other providers' rings are drained meanwhile.
class Restart {
public:
    explicit Restart(Provider& provider);

    /// Takes any reply that has come. Gives open's answer at last, unless the provider fails on the way.
    std::optional<message::Opened> advance();

private:
    enum class Step { loading, probing, adopting, opening };

    template <typename Request>
    void ask(Step step, const Request& request);
    template <typename Reply>
    std::optional<Reply> poll(std::uint64_t limit, std::string_view doing);
    bool is_good(const message::Answer& answer);

    Provider& provider_;
    Step step_ = Step::loading;
    std::uint64_t asked_ = now();
};

} // namespace gharial::core
