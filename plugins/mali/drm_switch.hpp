#pragma once

#include "plugins/mali/drm_devices.hpp"

namespace gharial::mali {

/// Keeps a driver's accounting of time turned on. Captures share the switch through a locked file that holds its
/// earlier setting, and the last to end puts that back, even if the one that changed it was killed.
class ProfilingSwitch {
public:
    /// Throws Trouble if it is off and cannot be turned on.
    ProfilingSwitch(const Host& host, const DrmDevice& device);
    ProfilingSwitch(const ProfilingSwitch&) = delete;
    ProfilingSwitch& operator=(const ProfilingSwitch&) = delete;
    ~ProfilingSwitch();

    /// Why a capture could not have it on, or nothing. Changes nothing.
    static std::optional<std::string> obstacle(const Host& host, const DrmDevice& device);

private:
    void restore_if_last() const;

    const Host& host_;
    std::string path_;
    File ledger_;
};

} // namespace gharial::mali
