#pragma once

#include "tools/diff/change.hpp"
#include "tools/flame/stack_profile.hpp"

namespace gharial::tools {

/// How samples are compared: as what they stand for, as that for each second, or as a part of their capture's.
enum class Basis : std::uint8_t { time, rate, share };
constexpr std::array<std::string_view, 3> basis_names{"time", "rate", "share"};

/// Of the part of a capture that the filters keep.
double seconds_of(const Report& report);

/// Makes two captures' counts of samples comparable, whatever their lengths and periods.
class SampleScale {
public:
    explicit SampleScale(const Both<StackProfile>& profiles);

    Change change(std::string_view measure, Basis basis, Both<std::uint64_t> samples) const;

    /// What one sample is worth; nothing if that is unknown.
    std::optional<double> worth(Basis basis, std::size_t side) const;

    /// If not, only shares can be compared.
    bool has_common_units() const { return !units_.empty(); }
    bool is_timed() const { return units_ == "ns"; }

private:
    struct Side {
        bool was_sampled = false;
        double samples = 0;
        double period = 0;
        double seconds = 0;
    };

    double variance(Basis basis, const Both<double>& samples) const;

    Both<Side> sides_;
    std::string units_;
};

} // namespace gharial::tools
