/* Two threads that stay busy under 20 frames until they are killed. */
#include <pthread.h>

__attribute__((noinline)) static unsigned descend(int depth) {
    volatile unsigned turns = 0;
    while (depth == 0 && turns < 1000000) {
        turns = turns + 1;
    }
    return depth == 0 ? turns : descend(depth - 1) + 1;
}

static void* stay_busy(void* unused) {
    while (descend(20) != 0) {
    }
    return unused;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, stay_busy, NULL);
    stay_busy(NULL);
    return 0;
}
