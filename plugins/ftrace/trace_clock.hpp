#pragma once

#include "plugins/ftrace/folder.hpp"

namespace gharial::ftrace {

/// The one that was asked for if the buffer offers it, else the best that it does.
std::string choose_clock(const Folder& buffer, const std::string& wanted);

/// Relates the clock that a buffer has now to the capture's.
class TraceClock {
public:
    /// Throws if that clock does not count nanoseconds.
    explicit TraceClock(const Folder& buffer);

    const std::string& name() const { return name_; }
    bool is_the_captures() const { return name_ == "mono_raw"; }
    /// What to add to its times. The clocks drift, so this is measured on each call.
    std::int64_t shift() const;

private:
    std::optional<std::uint64_t> now() const;

    Folder buffer_;
    std::string name_;
};

} // namespace gharial::ftrace
