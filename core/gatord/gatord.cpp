#include "core/gatord/gatord.hpp"

#include "core/base/console.hpp"

namespace gharial::core {

bool is_gatords_name(std::string_view program) {
    return program.substr(program.rfind('/') + 1).starts_with("gatord");
}

int run_gatord(int /*argc*/, char** /*argv*/, std::shared_ptr<SystemCalls> /*calls*/) {
    Console().say("this build lacks gatord's command line");
    return 1;
}

} // namespace gharial::core
