// gharial-fuzz --target=NAME [--must-accept] [libFuzzer's arguments]. Without a target it lists them.

#include "core/base/error.hpp"
#include "tests/fuzz/target.hpp"

#include <cstdint>
#include <span>

namespace gharial::fuzz {
namespace {

struct Choice {
    Target target{};
    bool must_accept = false; ///< for seeds, which are of little use if they stop at the first check
};

// libFuzzer's two calls share no argument.
Choice& choice() {
    static Choice made;
    return made;
}

std::vector<Target> all_targets() {
    std::vector<Target> all;
    for (const auto list : {capture_targets, config_targets, host_targets, kernel_targets, program_targets,
                            symbol_targets, table_targets}) {
        const std::vector<Target> targets = list();
        all.insert(all.end(), targets.begin(), targets.end());
    }
    return all;
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    const std::vector<Target> targets = all_targets();
    // libFuzzer leaves flags with two dashes alone.
    for (const std::string_view word : std::span(*argv, *argc)) {
        choice().must_accept = choice().must_accept || word == "--must-accept";
        for (const Target& target : targets) {
            if (word == "--target=" + std::string(target.name)) {
                choice().target = target;
            }
        }
    }
    if (choice().target.run == nullptr) {
        std::fputs("usage: gharial-fuzz --target=NAME [libFuzzer's arguments], where NAME is one of\n", stderr);
        for (const Target& target : targets) {
            std::puts(std::string(target.name).c_str());
        }
        std::exit(2);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const bool is_accepted = choice().target.run({reinterpret_cast<const char*>(data), size});
        require(is_accepted || !choice().must_accept, "the input is accepted");
    } catch (const core::Error& refusal) {
        require(!choice().must_accept, std::string("the input is accepted: ") + refusal.what());
    }
    return 0;
}

} // namespace gharial::fuzz
