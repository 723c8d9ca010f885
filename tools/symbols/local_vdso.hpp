#pragma once

#include <string>

namespace gharial::tools {

/// A copy of this process's vdso; empty if it has none.
std::string local_vdso_image();

/// The build id of the kernel that this process runs on, as raw bytes; empty if it is not known.
std::string local_kernel_build_id();

} // namespace gharial::tools
