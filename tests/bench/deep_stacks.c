/* deep_stacks [ROUNDS]
 * Two threads that stay busy under 20 frames: until they are killed, or for that many rounds each. */
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

__attribute__((noinline)) static unsigned descend(int depth) {
    volatile unsigned turns = 0;
    while (depth == 0 && turns < 1000000) {
        turns = turns + 1;
    }
    return depth == 0 ? turns : descend(depth - 1) + 1;
}

static void* stay_busy(void* rounds) {
    for (long left = *(long*)rounds; left > 0; --left) {
        descend(20);
    }
    return NULL;
}

int main(int argc, char** argv) {
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : LONG_MAX;
    pthread_t other;
    if (pthread_create(&other, NULL, stay_busy, &rounds) != 0) {
        return 1;
    }
    stay_busy(&rounds);
    return pthread_join(other, NULL);
}
