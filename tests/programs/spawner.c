/* A program that starts threads while a recorder attaches. It prints "ready", and from its first byte of input starts
 * 60 workers, 2 ms apart, with a short-lived thread between each two. At the second byte each worker faults in 500
 * pages. It prints "done", and exits at the end of its input. */
#include "work.h"

#include <pthread.h>
#include <unistd.h>

enum { workers = 60, pages = 500 };

static void* leave(void* unused) {
    return unused;
}

static void* run_worker(void* gate) {
    pthread_setname_np(pthread_self(), "worker");
    pthread_barrier_wait(gate);
    fault_in(pages);
    return NULL;
}

int main(void) {
    pthread_barrier_t gate;
    pthread_barrier_init(&gate, NULL, workers + 1);
    puts("ready");
    fflush(stdout);

    getchar();
    pthread_t threads[workers];
    for (int index = 0; index < workers; ++index) {
        pthread_t brief;
        require(pthread_create(&threads[index], NULL, run_worker, &gate) == 0, "pthread_create");
        require(pthread_create(&brief, NULL, leave, NULL) == 0, "pthread_create");
        pthread_detach(brief);
        usleep(2000);
    }

    getchar();
    pthread_barrier_wait(&gate);
    for (int index = 0; index < workers; ++index) {
        pthread_join(threads[index], NULL);
    }
    puts("done");
    fflush(stdout);
    while (getchar() != EOF) {
    }
    return 0;
}
