#pragma once

#include "core/base/clock.hpp"
#include "core/base/files.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools::plugin {

/// A clock that stands still while this thread waits for a CPU, where the kernel counts that. A busy machine is not
/// the plugin's fault.
inline std::int64_t own_time() {
    const auto waited = [] {
        const std::string figures = core::read_kernel_file("/proc/thread-self/schedstat").value_or("");
        std::string_view words = figures;
        take_word(words);
        return to_integer(take_word(words)).value_or(0);
    };
    for (;;) {
        const std::int64_t before = waited();
        const auto time = static_cast<std::int64_t>(core::now());
        if (waited() == before) {
            return time - before;
        }
    }
}

} // namespace gharial::tools::plugin
