#pragma once

namespace gharial::detail {

/// The kernel's number for the calling thread.
long this_thread_id();

/// Whether a thread of this process is on a CPU or waiting for one. False if /proc does not say.
bool is_runnable(long thread_id);

} // namespace gharial::detail
