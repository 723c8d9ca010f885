// The agent, with a simulated kbase driver behind each dev/maliN under --root. gpu.hpp says what those files hold.
// It takes the rules of tests/faulty/rules.hpp too.

#include "core/cli/agent.hpp"
#include "tests/faulty/faulty_calls.hpp"
#include "tests/mali/driver.hpp"

#include <cstdlib>

int main(int argc, char** argv) {
    const auto driver = std::make_shared<gharial::simulated::Kbase>();
    const int status = gharial::core::run_agent(argc, argv, gharial::faulty::with_faults(driver));
    if (const std::size_t held = driver->still_held()) {
        std::fprintf(stderr, "%zu descriptors and mappings of the driver were leaked\n", held);
        std::_Exit(EXIT_FAILURE);
    }
    return status;
}
