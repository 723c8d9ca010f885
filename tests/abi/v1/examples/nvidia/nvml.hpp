#pragma once

// As much of NVIDIA's management library as the provider uses. It is opened at run time, so the plugin builds without
// NVIDIA's headers and loads on a machine without the driver.

#include <dlfcn.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace nvml {

using Result = int;
constexpr Result success = 0;
constexpr Result not_supported = 3;
constexpr Result insufficient_size = 7;
constexpr Result function_not_found = 13;

using Device = struct OpaqueDevice*;
constexpr unsigned name_size = 96;
constexpr int die_sensor = 0;
constexpr int shader_clock = 1;
constexpr int memory_clock = 2;
constexpr unsigned long long not_available = ~0ULL;

struct Utilization {
    unsigned gpu, memory; ///< percent
};

struct Memory {
    unsigned long long total, free, used;
};

struct Process {
    unsigned pid;
    unsigned long long memory;
    unsigned gpu_instance, compute_instance;
};

/// An old driver lacks some functions, which is no reason to lose the rest.
template <typename... Parameters>
class Function {
public:
    Function(void* library, const char* name) : address_(reinterpret_cast<Address>(::dlsym(library, name))) {}
    Result operator()(Parameters... arguments) const {
        return address_ != nullptr ? address_(arguments...) : function_not_found;
    }

private:
    using Address = Result (*)(Parameters...);
    Address address_;
};

class Library {
    static void* open() {
        // The library starts threads, so it must stay mapped.
        void* handle = ::dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
        return handle != nullptr ? handle : throw std::runtime_error(::dlerror());
    }

    std::unique_ptr<void, int (*)(void*)> handle_{open(), ::dlclose};

public:
    std::string text_of(Result result) const {
        const auto describe = reinterpret_cast<const char* (*)(Result)>(::dlsym(handle_.get(), "nvmlErrorString"));
        return describe != nullptr ? describe(result) : "NVML error " + std::to_string(result);
    }

    Function<> init{handle_.get(), "nvmlInit_v2"};
    Function<> shutdown{handle_.get(), "nvmlShutdown"};
    Function<unsigned*> count{handle_.get(), "nvmlDeviceGetCount_v2"};
    Function<unsigned, Device*> device{handle_.get(), "nvmlDeviceGetHandleByIndex_v2"};
    Function<Device, char*, unsigned> name{handle_.get(), "nvmlDeviceGetName"};
    Function<Device, Utilization*> utilization{handle_.get(), "nvmlDeviceGetUtilizationRates"};
    Function<Device, Memory*> memory{handle_.get(), "nvmlDeviceGetMemoryInfo"};
    Function<Device, int, unsigned*> megahertz{handle_.get(), "nvmlDeviceGetClockInfo"};
    Function<Device, int, unsigned*> celsius{handle_.get(), "nvmlDeviceGetTemperature"};
    Function<Device, unsigned*> milliwatts{handle_.get(), "nvmlDeviceGetPowerUsage"};
    Function<Device, unsigned long long*> millijoules{handle_.get(), "nvmlDeviceGetTotalEnergyConsumption"};
    Function<Device, unsigned*, Process*> processes{handle_.get(), "nvmlDeviceGetComputeRunningProcesses_v3"};
};

} // namespace nvml
