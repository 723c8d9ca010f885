#pragma once

#include "plugins/hwmon/counters.hpp"

#include <gharial/file_source.hpp>

namespace gharial::hwmon {

/// One of a chip's files. It follows a chip that comes back under another number, and never reads one that took its
/// place.
class ChipFile : public FileSource {
public:
    ChipFile(const SensorCounter& counter, const std::string& file);

private:
    bool locate(const Host& host, std::uint64_t now, std::string& path) override;
    bool is_in_place(const Host& host) const;
    bool search(const Host& host);

    std::shared_ptr<const Chip> chip_;
    bool has_twin_;
    std::string folder_;
    std::string file_;
    std::uint64_t next_search_ = 0;
};

/// A sensor's value, or a gap where its driver says that the value means nothing.
class SensorSource : public Source {
public:
    explicit SensorSource(const SensorCounter& counter);

    Reading read(const Host& host, std::uint64_t now, std::span<char> scratch) override;

private:
    std::int64_t least_;
    ChipFile input_;
    std::optional<ChipFile> fault_;
};

} // namespace gharial::hwmon
