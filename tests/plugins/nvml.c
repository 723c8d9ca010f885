/* A stand-in for libnvidia-ml.so.1, written from NVML's documented interface and apart from the plugin. It has two
 * GPUs. The second has no power meter, and falls off the bus after three readings of its temperature. Neither tells its
 * memory clock. Process 1001 ends after two listings. NVML_INIT_RESULT in the environment is what starting it gives. */
#include <stdio.h>
#include <stdlib.h>

enum { success, uninitialized, invalid_argument, unsupported, too_small = 7, no_driver = 9, lost = 15 };

struct gpu {
    unsigned index, temperatures, listings;
    unsigned long long energy;
};

struct process {
    unsigned pid;
    unsigned long long bytes;
    unsigned gpu_instance, compute_instance;
};

static struct machine {
    int users;
    struct gpu gpus[2];
} * machine(void) {
    static struct machine one = {.gpus = {{.index = 0, .energy = 5000000000}, {.index = 1}}};
    return &one;
}

static int if_started(void) {
    return machine()->users > 0 ? success : uninitialized;
}

__attribute__((destructor)) static void complain_if_left_started(void) {
    if (machine()->users != 0) {
        fputs("NVML was not shut down\n", stderr);
    }
}

int nvmlInit_v2(void) {
    const char* forced = getenv("NVML_INIT_RESULT");
    machine()->users += forced == NULL ? 1 : 0;
    return forced == NULL ? success : (int)strtol(forced, NULL, 10);
}

int nvmlShutdown(void) {
    --machine()->users;
    return success;
}

const char* nvmlErrorString(int result) {
    switch (result) {
    case unsupported: return "Not Supported";
    case no_driver: return "Driver Not Loaded";
    case lost: return "GPU is lost";
    default: return "Unknown Error";
    }
}

int nvmlDeviceGetCount_v2(unsigned* count) {
    *count = 2;
    return if_started();
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, struct gpu** gpu) {
    if (index >= 2) {
        return invalid_argument;
    }
    *gpu = &machine()->gpus[index];
    return if_started();
}

int nvmlDeviceGetName(struct gpu* gpu, char* name, unsigned size) {
    snprintf(name, size, "Stand-in %c", 'A' + gpu->index);
    return if_started();
}

int nvmlDeviceGetUtilizationRates(struct gpu* gpu, unsigned gpu_then_memory[2]) {
    gpu_then_memory[0] = 80 + gpu->index;
    gpu_then_memory[1] = 30 + gpu->index;
    return if_started();
}

int nvmlDeviceGetMemoryInfo(struct gpu* gpu, unsigned long long total_free_used[3]) {
    total_free_used[0] = 80ULL << 30;
    total_free_used[2] = (5ULL + gpu->index) << 30;
    total_free_used[1] = total_free_used[0] - total_free_used[2];
    return if_started();
}

int nvmlDeviceGetClockInfo(struct gpu* gpu, int domain, unsigned* megahertz) {
    *megahertz = 1000 + 100 * domain + gpu->index;
    return domain == 2 ? unsupported : if_started();
}

int nvmlDeviceGetTemperature(struct gpu* gpu, int sensor, unsigned* celsius) {
    *celsius = 60 + gpu->index;
    return sensor != 0 ? invalid_argument : gpu->index == 1 && ++gpu->temperatures > 3 ? lost : if_started();
}

int nvmlDeviceGetPowerUsage(struct gpu* gpu, unsigned* milliwatts) {
    *milliwatts = 250500;
    return gpu->index == 1 ? unsupported : if_started();
}

int nvmlDeviceGetTotalEnergyConsumption(struct gpu* gpu, unsigned long long* millijoules) {
    *millijoules = gpu->energy += 1500;
    return gpu->index == 1 ? unsupported : if_started();
}

int nvmlDeviceGetComputeRunningProcesses_v3(struct gpu* gpu, unsigned* count, struct process* processes) {
    const unsigned room = *count;
    *count = gpu->index == 1 ? 0 : gpu->listings < 2 ? 2 : 1;
    if (room < *count) {
        return too_small;
    }
    ++gpu->listings;
    for (unsigned index = 0; index < *count; ++index) {
        processes[index] = (struct process){1000 + index, (4ULL + index) << 30, ~0U, ~0U};
    }
    return if_started();
}
