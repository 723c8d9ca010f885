#pragma once

#include <string>
#include <vector>

namespace gharial::core {

/// The keys of flags that have no letter.
enum LongFlagKey {
    smmu_model_key = 256,
    metric_mode_key,
    board_key,
    plugin_dir_key,
    root_key,
    set_key,
    from_run_as_key
};

/// A flag as it was given.
struct GivenFlag {
    int key;
    std::string name; ///< "--sample-rate", however it was written
    std::string value;
};

struct GatordWords {
    std::vector<GivenFlag> flags;
    std::vector<std::string> command; ///< all that follows --app
};

/// Throws Error for a word that is no flag, or that lacks its value.
GatordWords split_gatord_words(int argc, char** argv);

std::string gatord_usage();

} // namespace gharial::core
