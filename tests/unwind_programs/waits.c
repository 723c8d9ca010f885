/* waits MILLISECONDS: waits for about that long on a timer, on a pipe, and on a lock. */
#include "../programs/work.h"

#include <pthread.h>

#define FUNCTION __attribute__((noinline, noclone))

static long milliseconds;
static int ends[2];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void pass_time(void) {
    const struct timespec time = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    nanosleep(&time, NULL);
}

/* Returns once the main thread is blocked, however long a busy machine delays that. */
static void await_block(void) {
    for (char state = 'R'; state != 'S'; usleep(1000)) {
        FILE* file = fopen("/proc/self/stat", "r");
        require(file != NULL && fscanf(file, "%*d %*s %c", &state) == 1, "/proc/self/stat");
        fclose(file);
    }
}

FUNCTION void* helper(void* unused) {
    pthread_mutex_lock(&lock);
    await_block();
    pass_time();
    require(write(ends[1], "x", 1) == 1, "write");
    await_block();
    pass_time();
    pthread_mutex_unlock(&lock);
    return unused;
}

FUNCTION void on_timer(void) {
    pass_time();
}

FUNCTION void on_pipe(void) {
    char byte;
    require(read(ends[0], &byte, 1) == 1, "read");
}

FUNCTION void on_lock(void) {
    pthread_mutex_lock(&lock);
}

int main(int argc, char** argv) {
    pthread_t thread;
    milliseconds = argc > 1 ? atol(argv[1]) : 100;
    on_timer();
    require(pipe(ends) == 0 && pthread_create(&thread, NULL, helper, NULL) == 0, "start");
    on_pipe();
    on_lock();
    return pthread_join(thread, NULL);
}
