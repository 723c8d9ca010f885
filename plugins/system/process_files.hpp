#pragma once

// What /proc/PID says of one process.

#include <gharial/files.hpp>

#include <array>

namespace gharial::system {

struct ProcessStat {
    std::string_view name; ///< points into the text
    bool is_zombie = false;
    int parent = 0;
    std::uint64_t minor_faults = 0;
    std::uint64_t major_faults = 0;
    std::uint64_t user_ticks = 0;
    std::uint64_t system_ticks = 0;
    std::uint64_t threads = 0;
    std::uint64_t start_time = 0;
    std::uint64_t virtual_bytes = 0;
    std::uint64_t resident_pages = 0;
};

std::optional<ProcessStat> parse_process_stat(std::string_view text);

/// Bytes read and written through calls, and then from and to storage.
using ProcessIo = std::array<std::uint64_t, 4>;

std::optional<ProcessIo> parse_process_io(std::string_view text);

/// Reads the files of many processes. It keeps them open while that leaves the agent plenty of descriptors.
class ProcessReader {
public:
    explicit ProcessReader(const Host& host);

    /// The text of /proc/PID/NAME until the next call, or an empty one with `error` set. The descriptor may be left
    /// in `kept`, which must then go to `release`.
    std::string_view read(int pid, std::string_view name, File& kept);
    int error() const { return error_; }
    void release(File& kept);

private:
    const Host& host_;
    std::uint64_t spare_descriptors_;
    std::string path_;
    std::array<char, 2048> text_{};
    int error_ = 0;
};

} // namespace gharial::system
