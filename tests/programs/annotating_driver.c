/* Stands in for a driver: uprobes on these functions make tracepoints with the names and fields of gator/. */
#include <stdint.h>
#include <unistd.h>

/* The arguments must be in their registers, and the text in memory that is present. */
#define PROBED __attribute__((noinline, used))
#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")

PROBED void gator_bookmark(int tid, int color, const char* label) {
    KEEP(tid + color + label);
}

PROBED void gator_text(int tid, int color, const char* channel, const char* label) {
    KEEP(tid + color + channel);
    KEEP(label);
}

PROBED void gator_counter(int tid, int isdelta, uint64_t value, const char* title, const char* name,
                          const char* units) {
    KEEP(tid + isdelta + value + title);
    KEEP(name);
    KEEP(units);
}

int main(void) {
    char words[][8] = {"reset", "dma", "copy", "", "Bus", "Bytes", "B"};
    gator_bookmark(-1, 0x1b00ff00, words[0]);
    for (uint64_t round = 1; round <= 3; ++round) {
        gator_text(gettid(), 0x1bff0000, words[1], words[2]);
        usleep(1000);
        gator_text(gettid(), 0, words[1], words[3]);
        gator_counter(-1, 1, round * 100, words[4], words[5], words[6]);
    }
    return 0;
}
