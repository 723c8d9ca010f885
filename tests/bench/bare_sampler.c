/* bare_sampler SECONDS HZ
 * The least that sampling can cost: copies each CPU's ring, and the kernel's symbols, to the file `out`. */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { most_cpus = 1024, ring_size = 2 << 20, drains_a_second = 10 };

static struct perf_event_mmap_page* open_ring(int cpu, long rate) {
    struct perf_event_attr attr = {
        .type = PERF_TYPE_SOFTWARE,
        .size = sizeof attr,
        .config = PERF_COUNT_SW_CPU_CLOCK,
        .sample_period = 1000000000 / rate,
        .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN,
    };
    const int event = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, 0);
    return event < 0 ? MAP_FAILED : mmap(NULL, getpagesize() + ring_size, PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
}

static int drain(struct perf_event_mmap_page* ring, int out) {
    const __u64 head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
    for (__u64 tail = ring->data_tail; tail != head;) {
        const __u64 offset = tail % ring_size;
        const __u64 size = head - tail < ring_size - offset ? head - tail : ring_size - offset;
        if (write(out, (char*)ring + getpagesize() + offset, size) < 0) {
            return -1;
        }
        tail += size;
    }
    __atomic_store_n(&ring->data_tail, head, __ATOMIC_RELEASE);
    return 0;
}

static int copy_symbols(int out) {
    const int symbols = open("/proc/kallsyms", O_RDONLY);
    char text[64 << 10];
    ssize_t got = 0;
    for (size_t filled = 0; (got = read(symbols, text + filled, sizeof text - filled)) > 0;) {
        filled += got;
        if (filled == sizeof text) {
            filled = 0;
            if (write(out, text, sizeof text) < 0) {
                return -1;
            }
        }
    }
    return (int)got;
}

int main(int argc, char** argv) {
    const long cpus = sysconf(_SC_NPROCESSORS_ONLN);
    if (argc != 3 || cpus > most_cpus) {
        return 2;
    }
    struct perf_event_mmap_page* rings[most_cpus];
    int failed = 0;
    for (int cpu = 0; cpu < cpus; ++cpu) {
        rings[cpu] = open_ring(cpu, strtol(argv[2], NULL, 10));
        failed = failed || rings[cpu] == MAP_FAILED;
    }
    const int out = open("out", O_WRONLY | O_CREAT | O_EXCL, 0600);
    failed = failed || copy_symbols(out) != 0;
    for (long left = strtol(argv[1], NULL, 10) * drains_a_second; left > 0 && !failed; --left) {
        usleep(1000000 / drains_a_second);
        for (int cpu = 0; cpu < cpus; ++cpu) {
            failed = failed || drain(rings[cpu], out) != 0;
        }
    }
    if (failed) {
        perror("bare_sampler");
    }
    return failed;
}
