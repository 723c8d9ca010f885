/* bare_loop SECONDS [FILE...]
 * The least that polling can cost: wakes at 1 kHz and reads each file. Prints how many times it woke. */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

int main(int argc, char** argv) {
    enum { most_files = 1000 };
    int files[most_files];
    const int count = argc - 2;
    if (count < 0 || count > most_files) {
        return 2;
    }
    for (int index = 0; index < count; ++index) {
        files[index] = open(argv[index + 2], O_RDONLY);
    }
    const int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    const struct itimerspec period = {{0, 1000000}, {0, 1000000}};
    timerfd_settime(timer, 0, &period, NULL);
    long wakes = 0;
    for (int64_t left = strtol(argv[1], NULL, 10) * 1000; left > 0; ++wakes) {
        int64_t ticks = 0;
        if (read(timer, &ticks, sizeof ticks) < 0) {
            perror("timer");
            return 1;
        }
        left -= ticks;
        for (int index = 0; index < count; ++index) {
            char text[4096];
            if (pread(files[index], text, sizeof text, 0) <= 0) {
                perror(argv[index + 2]);
                return 1;
            }
        }
    }
    printf("%ld\n", wakes);
    return 0;
}
