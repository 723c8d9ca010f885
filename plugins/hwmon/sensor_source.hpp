#pragma once

#include "plugins/hwmon/counters.hpp"

#include <gharial/file_source.hpp>

namespace gharial::hwmon {

/// A sensor's file. It follows a chip that comes back under another number, and never reads one that took its place.
class SensorSource : public FileSource {
public:
    explicit SensorSource(const SensorCounter& counter);

private:
    bool locate(const Host& host, std::uint64_t now, std::string& path) override;
    bool is_in_place(const Host& host) const;
    bool search(const Host& host);

    SensorCounter counter_;
    std::string folder_;
    std::uint64_t next_search_ = 0;
};

} // namespace gharial::hwmon
