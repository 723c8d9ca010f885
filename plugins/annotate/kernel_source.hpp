#pragma once

// The gator/* tracepoints, with which drivers annotate. They are stored as perf samples, as gatord stores them.

#include "plugins/annotate/source.hpp"

#include <memory>

namespace gharial::annotate {

Option kernel_option();
void check_kernel(const Host& host);

/// Null if the kernel has none.
std::unique_ptr<Source> open_kernel(Context& context);

} // namespace gharial::annotate
