/* bare_loop [--apart] SECONDS [FILE...]
 * The least that polling can cost: wakes at 1 kHz and reads each file. Prints how many rounds it made.
 * With --apart, the least that outlasts a file which blocks: a second thread reads, and times each read. */
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

enum { most_files = 1000 };

struct loop {
    int files[most_files];
    int count;
    int is_apart;
    sem_t is_due;
    _Atomic long rounds;
    _Atomic int has_failed;
};

static void read_files(struct loop* loop) {
    for (int index = 0; index < loop->count; ++index) {
        char text[4096];
        if (pread(loop->files[index], text, sizeof text, 0) <= 0) {
            loop->has_failed = 1;
        }
        if (loop->is_apart) {
            struct timespec time;
            clock_gettime(CLOCK_MONOTONIC_RAW, &time);
        }
    }
    ++loop->rounds;
}

static void* read_when_due(void* argument) {
    struct loop* loop = argument;
    while (sem_wait(&loop->is_due) == 0) {
        read_files(loop);
    }
    return NULL;
}

int main(int argc, char** argv) {
    static struct loop loop; /* the reader outlives main */
    loop.is_apart = argc > 1 && strcmp(argv[1], "--apart") == 0;
    argv += loop.is_apart;
    loop.count = argc - loop.is_apart - 2;
    if (loop.count < 0 || loop.count > most_files) {
        return 2;
    }
    for (int index = 0; index < loop.count; ++index) {
        loop.files[index] = open(argv[index + 2], O_RDONLY);
    }
    pthread_t reader = 0;
    if (loop.is_apart &&
        (sem_init(&loop.is_due, 0, 0) != 0 || pthread_create(&reader, NULL, read_when_due, &loop) != 0)) {
        return 1;
    }
    const int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    const struct itimerspec period = {{0, 1000000}, {0, 1000000}};
    timerfd_settime(timer, 0, &period, NULL);
    for (int64_t left = strtol(argv[1], NULL, 10) * 1000, ticks = 0; left > 0; left -= ticks) {
        if (read(timer, &ticks, sizeof ticks) < 0 || loop.has_failed) {
            fputs("bare_loop: a read failed\n", stderr);
            return 1;
        }
        if (loop.is_apart) {
            sem_post(&loop.is_due);
        } else {
            read_files(&loop);
        }
    }
    printf("%ld\n", loop.rounds);
    return 0;
}
