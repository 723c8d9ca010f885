#pragma once

// The field numbers of pprof's profile.proto: a namespace for each message.

#include <cstdint>

namespace gharial::tools::pprof {

using Field = std::uint32_t;

namespace profile {
constexpr Field sample_type = 1, sample = 2, mapping = 3, location = 4, function = 5, string_table = 6,
                duration_nanos = 10, period_type = 11, period = 12, comment = 13, default_sample_type = 14;
}
namespace value_type {
constexpr Field type = 1, unit = 2;
}
namespace sample {
constexpr Field location_id = 1, value = 2, label = 3;
}
namespace label {
constexpr Field key = 1, text = 2;
}
namespace mapping {
constexpr Field id = 1, memory_start = 2, memory_limit = 3, file_offset = 4, filename = 5, build_id = 6,
                has_functions = 7, has_filenames = 8, has_line_numbers = 9, has_inline_frames = 10;
}
namespace location {
constexpr Field id = 1, mapping_id = 2, address = 3, line = 4;
}
namespace line {
constexpr Field function_id = 1, number = 2;
}
namespace function {
constexpr Field id = 1, name = 2, filename = 4;
}

} // namespace gharial::tools::pprof
