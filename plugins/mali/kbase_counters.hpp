#pragma once

// The names of kbase GPUs' counters, which are gatord's, and their events XML.

#include "plugins/mali/kbase_gpu.hpp"

namespace gharial::mali {

constexpr std::string_view kbase_prefix = "ARM_Mali-";
constexpr std::string_view bus_width_counter = "ARM_Mali-CONST_BUS_WIDTH_BITS";
constexpr std::string_view slice_count_counter = "ARM_Mali-CONST_L2_SLICE_COUNT";
constexpr std::string_view core_count_counter = "ARM_Mali-CONST_SHADER_CORE_COUNT";
constexpr std::string_view sample_time_counter = "ARM_Mali-SAMPLE_TIME";
constexpr std::string_view sample_cycles_counter = "ARM_Mali-SAMPLE_CYCLES";

inline std::string counter_name(const KbaseGpu& gpu, const std::string& short_name) {
    return std::string(kbase_prefix) + gpu.product->name + "_" + short_name;
}

inline std::string clock_counter(const KbaseGpu& gpu) {
    return std::string(kbase_prefix) + "clock-" + std::to_string(gpu.number);
}

/// With no GPU, only a few withdrawn counters are described, so that whoever asks for them hears `why_none`.
void describe_kbase(const Host& host, const Tables& tables, const std::vector<KbaseGpu>& gpus,
                    const std::string& why_none);

} // namespace gharial::mali
