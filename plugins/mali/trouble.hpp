#pragma once

#include <gharial/files.hpp>
#include <gharial/status.hpp>

namespace gharial::mali {

/// Why a GPU cannot be used.
class Trouble : public std::runtime_error {
public:
    explicit Trouble(const std::string& reason, gharial_status code = GHARIAL_UNAVAILABLE, int error = 0)
        : std::runtime_error(reason), code_(code), error_(error) {}

    /// A system call failed. `step` follows "cannot".
    static Trouble in_step(const std::string& step, int error) {
        const std::string text = "cannot " + step + ": " + error_text(error) + " (errno " + std::to_string(error) + ")";
        if (error == EBUSY) {
            return Trouble(text + "; it is busy with another profiler or capture", GHARIAL_BUSY, error);
        }
        if (error == EACCES || error == EPERM) {
            return Trouble(text + "; run as root, or join the group that owns it", GHARIAL_UNAVAILABLE, error);
        }
        return Trouble(text, GHARIAL_FAILED, error);
    }

    static Trouble too_new(const std::string& interface, const std::string& found, const std::string& known) {
        return Trouble("its driver has version " + found + " of the " + interface +
                       " interface, and this provider reads up to " + known + "; replace mali.so with a newer one");
    }

    gharial_status code() const { return code_; }
    int error() const { return error_; }

private:
    gharial_status code_;
    int error_;
};

} // namespace gharial::mali
