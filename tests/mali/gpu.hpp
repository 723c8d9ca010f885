#pragma once

#include <cstdint>
#include <cstdio>
#include <map>
#include <string>

namespace gharial::simulated {

/// A made-up GPU and driver. Its device file under --root is a plain file of `KEY NUMBER` lines:
///
///     dialect          0 legacy, 1 job manager, 2 command stream; with `major` and `minor`
///     id, cores, slices, log2_bus, values       the raw id, the core mask, and so on
///     vinstr, prfcnt   1 if it has that interface; `vinstr_version` and `prfcnt_version` are theirs
///     cores_first      vinstr has the block order of the first Midgards
///     counter_set      the only set that prfcnt offers
///     growth           bytes added to each item of prfcnt's lists
///     most_buffers     vinstr has no memory for more
///     exclusive        only one reader, of any process, at a time
///     fail_STEP        an errno for open, flags, properties, setup, map or start
///     dies_after       fetching fails after so many samples
///     error_every, late_every   which samples have those flags
///     off, away        masks of cores with no power, or that another machine holds; `all_off` is the whole GPU
///     protected        a mask of cores in protected mode
///     old_faults       prfcnt numbers cores by their bits, and adds an empty sample as it stops
///     rate_B_I         counter I of block type B rises by this much each microsecond, in each instance
///     fixed_B_I        or has this value in each sample
///
/// Any other counter is 100000 * (B + 1) + 100 * I + its slice or core's number, in each sample.
/// PATH.log tells what each reader did, and PATH.ready appears when eight samples have been read.
struct Gpu {
    explicit Gpu(std::string device_path) : path(std::move(device_path)) {
        if (std::FILE* file = std::fopen(path.c_str(), "re")) {
            char key[64];
            for (unsigned long long value = 0; std::fscanf(file, "%63s %llu", key, &value) == 2;) {
                settings[key] = value;
            }
            std::fclose(file);
        }
    }

    std::uint64_t operator[](const std::string& key) const {
        const auto found = settings.find(key);
        return found != settings.end() ? found->second : 0;
    }

    int failure(const std::string& step) const { return -static_cast<int>((*this)["fail_" + step]); }

    void append(const char* suffix, const std::string& line) const {
        if (std::FILE* file = std::fopen((path + suffix).c_str(), "ae")) {
            std::fprintf(file, "%s\n", line.c_str());
            std::fclose(file);
        }
    }

    std::string path;
    std::map<std::string, std::uint64_t> settings;
};

} // namespace gharial::simulated
