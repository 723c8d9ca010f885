#include "core/cli/agent.hpp"

#include <cstdlib>

int main(int argc, char** argv) {
    const auto calls = std::make_shared<gharial::core::SystemCalls>();
    const int status = gharial::core::run_agent(argc, argv, calls);
    // A provider's thread that hung still holds a reference, and perhaps a lock that an orderly exit needs.
    if (calls.use_count() > 1) {
        std::_Exit(status);
    }
    return status;
}
