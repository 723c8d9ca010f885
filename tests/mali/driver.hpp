#pragma once

// Arm's kbase driver, simulated at the system-call seam. It shares no header with the provider, and builds its request
// numbers from its own structs, so that a slip in either one shows.

#include "core/provider/system_calls.hpp"
#include "tests/mali/sampler.hpp"

namespace gharial::simulated {

class Kbase final : public core::SystemCalls {
public:
    int open(const std::string& path, int flags) override;
    int close(int fd) override;
    int ioctl(int fd, std::uint32_t request, std::uintptr_t argument) override;
    int map(int fd, std::uint64_t offset, std::uint64_t size, int protection, void** address) override;
    int unmap(void* address, std::uint64_t size) override;

    /// Devices, readers and mappings.
    std::size_t still_held();

private:
    struct Context {
        Gpu gpu;
        int stage = 0; ///< 1 after the version check, and 2 after the flags
    };

    int device_call(int fd, Context& context, std::uint32_t request, void* argument);
    int legacy_call(int fd, Context& context, std::uint32_t request, void* argument);
    int set_up_vinstr(int fd, const Gpu& gpu, const std::uint32_t* fields);
    int set_up_prfcnt(int fd, const Gpu& gpu, void* argument);
    int admit(const std::shared_ptr<Sampler>& sampler);

    std::mutex mutex_;
    std::map<int, Context> contexts_;
    std::map<int, std::shared_ptr<Sampler>> samplers_;
    std::map<void*, std::shared_ptr<Sampler>> mappings_;
};

} // namespace gharial::simulated
