// The agent, with chosen system calls made to fail. rules.hpp says how to choose them; aged_kernel.hpp and
// made_up_*.hpp, how to stand in for other kernels and machines.

#include "core/cli/agent.hpp"
#include "tests/faulty/faulty_calls.hpp"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

int main(int argc, char** argv) {
    try {
        const auto kernel = std::make_shared<gharial::core::SystemCalls>();
        return gharial::core::run_agent(argc, argv, gharial::faulty::with_faults(kernel));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return EXIT_FAILURE;
    }
}
