#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/doctor/checks.hpp"

#include <gharial/tracefs.hpp>

#include <fcntl.h>

#include <cstring>

namespace gharial::core {

Check check_tracefs(const std::string& root) {
    const Tracefs tracefs(root);
    if (!tracefs) {
        return {"tracefs", Check::Result::limited, tracefs.problem(), tracefs.fix()};
    }
    const std::string name = tracefs.is_private() ? "it is not mounted, but a mount of our own" : tracefs.path();
    // Opening it changes nothing, and a read-only mount or a locked-down kernel refuses it.
    if (!UniqueFd(::open((root + tracefs.path() + "/events/enable").c_str(), O_WRONLY | O_CLOEXEC))) {
        const int error = errno;
        return {"tracefs", Check::Result::limited,
                formatted("{} can be read, but events cannot be enabled: {}", name, std::strerror(error)),
                error == EROFS ? formatted("mount -o remount,rw {}", tracefs.path()) : "run as root"};
    }
    return {"tracefs", Check::Result::passed, formatted("{} can be read and written", name)};
}

} // namespace gharial::core
