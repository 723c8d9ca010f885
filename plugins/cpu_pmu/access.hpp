#pragma once

// What the kernel lets this user do, found by trying, and what to tell them when it refuses.

#include <gharial/host.hpp>

#include <string>

namespace gharial::cpu {

/// Each has the value of the highest kernel.perf_event_paranoid that allows it.
enum class Privilege { system_wide = 0, kernel = 1, own_processes = 2 };

/// Each is 0, or the errno of a trial.
struct Access {
    int own_processes = 0;
    int kernel = 0;
    int system_wide = 0;
};

/// `cpu` is any that is online.
Access try_access(const Host& host, int cpu);

struct Refusal {
    std::string finding;
    std::string fix;

    std::string text() const { return finding + "; " + fix; }
};

Refusal explain_refusal(const Host& host, Privilege wanted, int error);

} // namespace gharial::cpu
