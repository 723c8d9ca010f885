// The agent, with a simulated kbase driver behind each dev/maliN under --root. gpu.hpp says what those files hold.

#include "core/cli/agent.hpp"
#include "tests/mali/driver.hpp"

#include <cstdlib>

int main(int argc, char** argv) {
    const auto driver = std::make_shared<gharial::simulated::Kbase>();
    const int status = gharial::core::run_agent(argc, argv, driver);
    if (const std::size_t held = driver->still_held()) {
        std::fprintf(stderr, "%zu descriptors and mappings of the driver were leaked\n", held);
        std::_Exit(EXIT_FAILURE);
    }
    return status;
}
