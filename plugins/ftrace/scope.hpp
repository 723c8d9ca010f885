#pragma once

#include "plugins/ftrace/buffer.hpp"

#include <gharial/request.hpp>

namespace gharial::ftrace {

/// The threads whose events are wanted.
class Scope {
public:
    Scope(const Host& host, const Request& request, const Settings& settings);

    /// Each also takes in the threads and children that come later, and warns where the kernel cannot do it.
    /// The first returns the threads so far, or none for the whole system.
    std::set<std::int64_t> limit_events(Buffer& buffer) const;
    void limit_functions(Buffer& buffer) const;

private:
    std::set<std::int64_t> limit(Buffer& buffer, const std::string& file, const std::string& fork_option) const;
    std::set<std::int64_t> threads() const;

    const Host& host_;
    std::set<std::int64_t> pids_; ///< empty for the whole system
    bool is_held_;
};

} // namespace gharial::ftrace
