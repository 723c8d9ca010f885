#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace gharial::tools {

/// Numbers values in the order in which they first come.
template <typename Value>
class Numbering {
public:
    template <typename Like>
    std::uint32_t number_of(const Like& value) {
        auto found = numbers_.find(value);
        if (found == numbers_.end()) {
            found = numbers_.emplace(value, static_cast<std::uint32_t>(values_.size())).first;
            values_.push_back(found->first);
        }
        return found->second;
    }

    /// Once there are `most`, a new value counts as `other`.
    template <typename Like>
    std::uint32_t number_of(const Like& value, std::size_t most, const Like& other) {
        const bool fits = values_.size() < most || numbers_.contains(value);
        has_overflowed_ = has_overflowed_ || !fits;
        return number_of(fits ? value : other);
    }

    const std::vector<Value>& values() const { return values_; }
    bool has_overflowed() const { return has_overflowed_; }

private:
    std::map<Value, std::uint32_t, std::less<>> numbers_;
    std::vector<Value> values_;
    bool has_overflowed_ = false;
};

} // namespace gharial::tools
