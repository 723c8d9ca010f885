#include "plugins/mali/frequency.hpp"

namespace gharial::mali {

std::optional<FrequencyFile> find_devfreq(const Host& host, const std::string& device) {
    const std::string folder = device + "/devfreq/";
    for (const std::string& name : list_directory(host, folder)) {
        if (const std::string path = folder + name + "/cur_freq"; File(host, path)) {
            return FrequencyFile{path};
        }
    }
    return std::nullopt;
}

std::optional<FrequencyFile> find_kbase_clock(const Host& host, const std::string& name) {
    const std::string folder = "/sys/class/misc/" + name;
    for (const std::string& path : {folder + "/clock", folder + "/device/clock"}) {
        if (read_integer(host, path)) {
            return FrequencyFile{path, false};
        }
    }
    return find_devfreq(host, folder + "/device");
}

std::optional<std::int64_t> read_frequency(const Host& host, const FrequencyFile& file) {
    const auto value = read_integer(host, file.path);
    if (!value || *value < 0) {
        return std::nullopt;
    }
    // No GPU runs below 10 MHz or above 10 GHz, so the size tells the unit.
    if (file.is_in_hertz || *value >= 10'000'000) {
        return value;
    }
    return *value * (*value < 10'000 ? 1'000'000 : 1'000);
}

} // namespace gharial::mali
