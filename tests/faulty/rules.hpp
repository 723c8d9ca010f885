#pragma once

// GHARIAL_FAULTS holds rules, separated by semicolons. Each is a call, then conditions and effects in any order:
//
//     perf_event_open pid=-1 fail=EACCES; map size>528384 fail=EPERM; read path~hwmon every=3 fail=EIO
//
// Calls, with the fields that conditions can test:
//     open             path flags
//     read, write      path size offset
//     ioctl            path request
//     map              path size offset
//     close            path
//     unmap            size
//     perf_event_open  pid cpu group_fd type config sample_period sample_type read_format
//                      exclude_kernel exclude_guest inherit build_id context_switch
// A descriptor's path is the one that it was opened with, --root included, or "perf_event".
//
// Conditions, all of which must hold. Numbers are decimal, or hexadecimal after 0x.
//     FIELD=N  FIELD!N  FIELD<N  FIELD>N  FIELD&N (shares a bit with N)  path~TEXT (contains TEXT)
//
// Of the calls that meet the conditions, a rule acts on all, unless it has:
//     after=N   not on the first N
//     every=N   then only on each Nth
//     times=N   at most N times
//
// Effects:
//     delay=MILLISECONDS  sleep first
//     fail=ERRNO          answer with this error, by name, and try no later rule. close and unmap still take effect
//     signal=N            send the agent this signal before the call
//
// GHARIAL_CALL_LOG names a file that gets a line for each call: its name, "hit" if a rule acts on it or else "-", and
// its path.
//
// Rules reach only the providers that run in the host.

#include "core/base/unique_fd.hpp"

#include <atomic>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gharial::faulty {

using Fields = std::initializer_list<std::pair<std::string_view, std::int64_t>>;

class Rules {
public:
    /// Throws std::invalid_argument, so that a misspelt rule cannot make a test pass.
    Rules(std::string_view text, const std::string& log);

    /// Carries out any delay, and returns the errno to answer with, or 0. Any thread may call it.
    int apply(std::string_view call, std::string_view path, Fields fields);

private:
    struct Condition {
        std::string field;
        char relation;
        std::int64_t number;
    };
    struct Rule {
        std::string call;
        std::vector<std::string> path_parts;
        std::vector<Condition> conditions;
        std::int64_t after = 0;
        std::int64_t every = 1;
        std::int64_t times = std::numeric_limits<std::int64_t>::max();
        std::int64_t delay = 0;
        std::int64_t signal = 0;
        int error = 0;
        std::atomic<std::int64_t> matches = 0;
    };

    static void add_term(Rule& rule, std::string_view term);
    static bool holds(const Condition& condition, Fields fields);
    void log(std::string_view call, std::string_view outcome, std::string_view path) const;

    std::deque<Rule> rules_;
    core::UniqueFd log_;
};

} // namespace gharial::faulty
