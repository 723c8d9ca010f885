#pragma once

#include "tools/diff/comparison.hpp"
#include "tools/diff/threshold.hpp"

namespace gharial::tools {

/// How a comparison stands against a threshold. It points into the comparison.
struct Verdict {
    enum class Result { passed, crossed, unchecked };

    struct Finding {
        const Compared* item = nullptr;
        const Change* change = nullptr;
    };
    struct Skip {
        std::string name;
        std::string reason;
    };

    std::string threshold;
    Result result = Result::passed;
    std::string reason; ///< why it is unchecked
    std::vector<Finding> crossed;
    std::vector<Finding> within_noise; ///< past the limit, but sampling alone could have done that
    std::vector<Finding> within_limit;
    std::vector<Skip> skipped;

    std::size_t compared() const { return crossed.size() + within_noise.size() + within_limit.size(); }
};

Verdict judge(const Threshold& threshold, const Comparison& comparison);

std::string_view name_of(Verdict::Result result);

} // namespace gharial::tools
