#pragma once

#include <gharial/files.hpp>

namespace gharial::mali {

/// A file in sysfs that holds a GPU's clock.
struct FrequencyFile {
    std::string path;
    bool is_in_hertz = true; ///< vendors' own files state no unit
};

/// `device` is the folder of the GPU's platform or PCI device.
std::optional<FrequencyFile> find_devfreq(const Host& host, const std::string& device);

/// The vendor's `clock` file for /dev/NAME, or else its devfreq.
std::optional<FrequencyFile> find_kbase_clock(const Host& host, const std::string& name);

/// In Hz.
std::optional<std::int64_t> read_frequency(const Host& host, const FrequencyFile& file);

} // namespace gharial::mali
