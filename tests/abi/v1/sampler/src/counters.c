/* A thread's totals. On the thread itself, all that reads them is safe in a signal handler. */
#include "state.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>

static uint64_t faults_of_caller(void) {
    struct rusage usage;
    return getrusage(RUSAGE_THREAD, &usage) == 0 ? (uint64_t)usage.ru_minflt : 0;
}

static bool read_task_file(pid_t tid, const char* name, char* text, size_t room) {
    char path[48];
    snprintf(path, sizeof path, "/proc/self/task/%d/%s", (int)tid, name);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    const ssize_t size = read(fd, text, room - 1);
    close(fd);
    text[size > 0 ? size : 0] = '\0';
    return size > 0;
}

/* It stays as it was if the thread has gone. */
static void read_thread_name(pid_t tid, char name[16]) {
    char line[17];
    if (tid == caller_tid()) {
        prctl(PR_GET_NAME, name);
    } else if (read_task_file(tid, "comm", line, sizeof line)) {
        line[strlen(line) - 1] = '\0';
        memcpy(name, line, strlen(line) + 1);
    }
}

static uint64_t number_after(const char* text, const char* label) {
    const char* place = strstr(text, label);
    return place != NULL ? strtoull(place + strlen(label), NULL, 10) : 0;
}

/* What getrusage would tell that thread. Only starts and stops come here, and they hold the mutex. */
static bool read_usage_of_other(pid_t tid, uint64_t totals[KERNEL_TOTALS]) {
    static char text[16 << 10];
    unsigned long long minor = 0;
    unsigned long long major = 0;
    const char* fields = read_task_file(tid, "stat", text, sizeof text) ? strrchr(text, ')') : NULL;
    if (fields == NULL || sscanf(fields, ") %*s %*s %*s %*s %*s %*s %*s %llu %*s %llu", &minor, &major) != 2 ||
        !read_task_file(tid, "status", text, sizeof text)) {
        return false;
    }
    totals[GHARIAL_SAMPLER_MINOR_FAULTS] = minor;
    totals[GHARIAL_SAMPLER_MAJOR_FAULTS] = major;
    totals[GHARIAL_SAMPLER_SWITCHES] =
        number_after(text, "\nvoluntary_ctxt_switches:") + number_after(text, "\nnonvoluntary_ctxt_switches:");
    return true;
}

static bool read_usage(const struct sampled_thread* thread, uint64_t totals[KERNEL_TOTALS]) {
    struct timespec used;
    struct rusage usage;
    if (clock_gettime(cpu_clock_of(thread->tid), &used) != 0) {
        return false;
    }
    totals[GHARIAL_SAMPLER_CPU_NS] = (uint64_t)used.tv_sec * 1000000000U + (uint64_t)used.tv_nsec;
    if (thread != local.own) {
        return read_usage_of_other(thread->tid, totals);
    }
    if (getrusage(RUSAGE_THREAD, &usage) != 0) {
        return false;
    }
    totals[GHARIAL_SAMPLER_MINOR_FAULTS] = (uint64_t)usage.ru_minflt;
    totals[GHARIAL_SAMPLER_MAJOR_FAULTS] = (uint64_t)usage.ru_majflt;
    totals[GHARIAL_SAMPLER_SWITCHES] = (uint64_t)usage.ru_nvcsw + (uint64_t)usage.ru_nivcsw;
    return true;
}

static bool read_group(const struct sampled_thread* thread, uint64_t totals[KERNEL_TOTALS]) {
    uint64_t group[1 + KERNEL_TOTALS];
    if (!is_still_ours(&thread->perf_counters[0]) ||
        syscall(SYS_read, thread->perf_counters[0].fd, group, sizeof group) != (long)sizeof group) {
        return false;
    }
    memcpy(totals, group + 1, KERNEL_TOTALS * sizeof *group);
    return true;
}

static void close_counters(struct sampled_thread* thread) {
    for (int index = KERNEL_TOTALS - 1; index >= 0; --index) {
        close_perf_event(&thread->perf_counters[index]);
    }
}

/* Events that leave the kernel out would count no switch at all, so getrusage serves where only those are allowed. */
static bool open_group(struct sampled_thread* thread) {
    static const uint64_t events[KERNEL_TOTALS] = {PERF_COUNT_SW_TASK_CLOCK, PERF_COUNT_SW_PAGE_FAULTS_MIN,
                                                   PERF_COUNT_SW_PAGE_FAULTS_MAJ, PERF_COUNT_SW_CONTEXT_SWITCHES};
    struct perf_event* group = thread->perf_counters;
    for (int index = 0; index < KERNEL_TOTALS; ++index) {
        struct perf_event_attr attributes = {.config = events[index], .read_format = PERF_FORMAT_GROUP};
        if (!open_perf_event(&group[index], &attributes, thread->tid, -1, index == 0 ? -1 : group[0].fd)) {
            return false;
        }
    }
    return ioctl(group[0].fd, PERF_EVENT_IOC_ENABLE, 0) == 0 && read_group(thread, thread->perf_base);
}

static void open_counters(struct sampled_thread* thread) {
    if (thread->options.read_allocations != NULL) {
        thread->flags |= GHARIAL_SAMPLER_HAS_ALLOCATIONS;
        thread->allocations = thread->options.read_allocations(thread->options.context);
    }
    if (thread->options.without_perf == 0 && open_group(thread)) {
        thread->flags |= GHARIAL_SAMPLER_HAS_PERF_COUNTERS;
    } else {
        close_counters(thread);
    }
    /* With perf too, in case the program closes its descriptors. */
    if (!read_usage(thread, thread->usage_base)) {
        thread->usage_base[GHARIAL_SAMPLER_CPU_NS] = UINT64_MAX;
    }
}

static void update_kernel_totals(struct sampled_thread* thread) {
    uint64_t now[KERNEL_TOTALS];
    uint64_t* base = thread->perf_base;
    if (!read_group(thread, now)) {
        base = thread->usage_base;
        if (!read_usage(thread, now)) {
            return;
        }
        if (base[GHARIAL_SAMPLER_CPU_NS] == UINT64_MAX) {
            memcpy(base, now, sizeof now);
        }
    }
    for (int index = 0; index < KERNEL_TOTALS; ++index) {
        const uint64_t not_ours = base[index] + (index == GHARIAL_SAMPLER_MINOR_FAULTS ? thread->own_faults : 0);
        if (now[index] > not_ours + thread->latest.totals[index]) {
            thread->latest.totals[index] = now[index] - not_ours;
        }
    }
}

static void take_reading(struct sampled_thread* thread, uintptr_t address) {
    struct gharial_sampler_reading* reading = &thread->latest;
    reading->time = gharial_process_time();
    update_kernel_totals(thread);
    if (thread->options.read_allocations != NULL) {
        const struct gharial_sampler_allocations now = thread->options.read_allocations(thread->options.context);
        reading->totals[GHARIAL_SAMPLER_ALLOCATIONS] += now.count - thread->allocations.count;
        reading->totals[GHARIAL_SAMPLER_ALLOCATED_BYTES] += now.bytes - thread->allocations.bytes;
        thread->allocations = now;
    }
    const int cpu = sched_getcpu();
    reading->address = address;
    reading->cpu = cpu > 0 ? (uint64_t)cpu : 0;
    thread->readings[thread->reading_count++] = *reading;
}
