#pragma once

// Which events the kernel should put on the PMU together, so that their ratios hold under multiplexing.

#include <functional>
#include <string>
#include <vector>

namespace gharial::cpu {

/// Numbers of events, in rising order.
using Group = std::vector<std::size_t>;

class Grouping {
public:
    /// Each event starts alone.
    Grouping(std::size_t events, std::function<bool(const Group&)> fits);

    /// Merges the groups of these events, unless the result would not fit.
    bool join(const Group& events);
    /// Joins each metric's inputs, the largest sets first. One that does not fit is tried again without `cycles`, which
    /// so many metrics share that their group soon fills.
    void join_metrics(std::vector<Group> metrics, const Group& cycles);
    const std::vector<Group>& groups() const { return groups_; }

private:
    std::function<bool(const Group&)> fits_;
    std::vector<Group> groups_;
};

/// The names in each group of text such as "A+B,C+D".
std::vector<std::vector<std::string>> parse_groups(std::string_view text);

/// The words of a formula that start with `prefix`.
std::vector<std::string> names_in(std::string_view formula, std::string_view prefix);

} // namespace gharial::cpu
