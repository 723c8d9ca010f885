#pragma once

#include "plugins/mali/frequency.hpp"
#include "plugins/mali/kbase_device.hpp"

namespace gharial::mali {

/// A GPU under Arm's kbase driver, whose counters are known. It points into the tables.
struct KbaseGpu {
    unsigned number = 0;
    DriverVersion version;
    GpuProperties properties;
    const Product* product = nullptr;
    const Layout* layout = nullptr;
    std::optional<FrequencyFile> clock;

    std::string name() const { return "mali" + std::to_string(number); }
    std::string summary() const;
};

constexpr unsigned most_kbase_gpus = 16;

std::string kbase_path(unsigned number);

/// Throws Trouble.
KbaseGpu identify_gpu(const Host& host, const Tables& tables, unsigned number, File file);

} // namespace gharial::mali
