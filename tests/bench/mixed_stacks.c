/* Four threads that share the seconds of CPU time given, on some 1500 routes through 256 functions. Routes end in loops
 * of our own, in libc and in the kernel, and a few are much hotter than the rest. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define OWN_FRAME __attribute__((noinline))
enum { route_count = 2048, page = 4096 };

static uint32_t next_random(uint32_t state) {
    return state * 1664525U + 1013904223U;
}

OWN_FRAME static void hash_block(uint32_t state) {
    for (volatile int turn = 0; turn < 8000; turn = turn + 1) {
        state = next_random(state) ^ state >> 7U;
        __asm__ volatile("" : "+r"(state));
    }
}

static int compare_keys(const void* left, const void* right) {
    return memcmp(left, right, sizeof(uint32_t));
}

OWN_FRAME static void sort_keys(uint32_t state) {
    uint32_t keys[128];
    for (size_t i = 0; i < 128; ++i) {
        keys[i] = state = next_random(state);
    }
    qsort(keys, 128, sizeof keys[0], compare_keys);
}

OWN_FRAME static void format_numbers(uint32_t state) {
    char text[64];
    for (int turn = 0; turn < 20; ++turn) {
        snprintf(text, sizeof text, "%f", state / 7.0);
        state += (uint32_t)strtod(text, NULL);
    }
}

OWN_FRAME static void read_file(uint32_t state) {
    char bytes[page];
    const int file = open(state % 2 == 0 ? "/proc/self/stat" : "/dev/urandom", O_RDONLY);
    if (file < 0 || read(file, bytes, sizeof bytes) < 0 || close(file) != 0) {
        abort();
    }
}

OWN_FRAME static void touch_pages(uint32_t state) {
    char* pages = mmap(NULL, 4 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        abort();
    }
    memset(pages, (int)state, 4 * page);
    munmap(pages, 4 * page);
}

static void (*const leaves[8])(uint32_t) = {hash_block, hash_block,     hash_block, hash_block,
                                            sort_keys,  format_numbers, read_file,  touch_pages};
static void (*const steps[256])(uint32_t, int);

/* clang-format off */
#define SIXTEEN(each, high) \
    each(high##0) each(high##1) each(high##2) each(high##3) each(high##4) each(high##5) each(high##6) each(high##7) \
    each(high##8) each(high##9) each(high##a) each(high##b) each(high##c) each(high##d) each(high##e) each(high##f)
#define ALL(each) \
    SIXTEEN(each, 0) SIXTEEN(each, 1) SIXTEEN(each, 2) SIXTEEN(each, 3) SIXTEEN(each, 4) SIXTEEN(each, 5) \
    SIXTEEN(each, 6) SIXTEEN(each, 7) SIXTEEN(each, 8) SIXTEEN(each, 9) SIXTEEN(each, a) SIXTEEN(each, b) \
    SIXTEEN(each, c) SIXTEEN(each, d) SIXTEEN(each, e) SIXTEEN(each, f)
#define DEFINE_STEP(number) \
    OWN_FRAME static void step_##number(uint32_t state, int depth) { \
        state = next_random(state + 0x##number); \
        depth == 0 ? leaves[state >> 29U](state) : steps[(0x##number * 3 + (state >> 30U)) % 256](state, depth - 1); \
    }
#define NAME_STEP(number) step_##number,

ALL(DEFINE_STEP)
static void (*const steps[256])(uint32_t, int) = {ALL(NAME_STEP)};
/* clang-format on */

struct Worker {
    const char* name;
    double until_s;
    pthread_t thread;
};

static double process_seconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static void* work(void* argument) {
    const struct Worker* worker = argument;
    pthread_setname_np(pthread_self(), worker->name);
    uint32_t state = (uint32_t)worker->name[0];
    while (process_seconds() < worker->until_s) {
        for (int turn = 0; turn < 200; ++turn) {
            state = next_random(state);
            const uint32_t draw = (state >> 16U) % route_count;
            const uint32_t route = draw * draw / route_count;
            steps[route % 4](route * 2654435761U, 4 + (int)(route % 17));
        }
    }
    return NULL;
}

int main(int argc, char** argv) {
    const double seconds = argc > 1 ? strtod(argv[1], NULL) : 1;
    struct Worker workers[] = {
        {"decode", seconds, 0}, {"layout", seconds, 0}, {"paint", seconds / 2, 0}, {"network", seconds / 4, 0}};
    for (size_t i = 0; i < 4; ++i) {
        pthread_create(&workers[i].thread, NULL, work, &workers[i]);
    }
    for (size_t i = 0; i < 4; ++i) {
        pthread_join(workers[i].thread, NULL);
    }
    return 0;
}
