#include "tools/cli/commands.hpp"

namespace gharial::tools {

int run_plugin(int /*argc*/, char** /*argv*/) {
    throw UsageError("this build lacks that command");
}

} // namespace gharial::tools
