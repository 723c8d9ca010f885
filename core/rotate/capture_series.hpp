#pragma once

#include "core/base/console.hpp"

#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <vector>

namespace gharial::core {

/// The finished captures NAME-000001.apc, NAME-000002.apc and so on, of which the oldest give way to new data.
class CaptureSeries {
public:
    /// `output` is NAME or NAME.apc. Throws Error if the series has begun and may not go on, or is being recorded.
    CaptureSeries(std::string_view output, const std::vector<std::string>& images, bool may_go_on, Console& console);

    /// "NAME-*.apc"
    std::string pattern() const { return stem_ + "-*.apc"; }
    std::string take_next_path();

    void add(std::string path);
    std::uint64_t bytes() const { return bytes_; }
    /// Removes the oldest until the rest take at most that much. False if too many are locked.
    bool shrink_to(std::uint64_t bytes);

private:
    struct Member {
        std::string path;
        std::uint64_t bytes;
    };

    std::string path_of(std::uint64_t number) const;
    void forget_absent();
    bool holds_other_binaries(const std::string& path) const;

    std::string stem_;
    std::set<std::string> image_names_; ///< all that we put in binaries/
    Console& console_;
    std::uint64_t last_number_ = 0;
    std::deque<Member> members_; ///< the oldest first
    std::uint64_t bytes_ = 0;
};

/// The sizes of the files in a capture, added up.
std::uint64_t bytes_in_capture(const std::string& path);

} // namespace gharial::core
