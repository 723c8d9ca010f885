/* resident [IDLE_THREADS]: a program to attach to. It starts a thread and a child, prints "ready", and waits for a
 * byte of input. Then it starts another of each, and all five work for 200 ms. It prints "done", and exits at the end
 * of its input. */
#include "work.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

DEFINE_WORK(in_main_thread)
DEFINE_WORK(in_early_thread)
DEFINE_WORK(in_early_child)
DEFINE_WORK(in_late_thread)
DEFINE_WORK(in_late_child)

struct job {
    int gate; /* the job waits for this pipe to close */
    void (*work)(double);
};

static void* run_job(void* argument) {
    const struct job* job = argument;
    char byte;
    require(read(job->gate, &byte, 1) == 0, "gate");
    job->work(200);
    return NULL;
}

static void* idle(void* unused) {
    pause();
    return unused;
}

static pthread_t start_thread(void* (*function)(void*), struct job* job) {
    pthread_t thread;
    require(pthread_create(&thread, NULL, function, job) == 0, "pthread_create");
    return thread;
}

static void start_child(struct job* job, int gate_writer) {
    const pid_t child = fork();
    require(child >= 0, "fork");
    if (child == 0) {
        close(gate_writer);
        run_job(job);
        _exit(0);
    }
}

int main(int argc, char** argv) {
    int gate[2];
    require(pipe(gate) == 0, "pipe");
    struct job jobs[] = {
        {gate[0], in_early_child}, {gate[0], in_early_thread}, {gate[0], in_late_child}, {gate[0], in_late_thread}};
    start_child(&jobs[0], gate[1]);
    const pthread_t early = start_thread(run_job, &jobs[1]);
    for (long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0; count > 0; --count) {
        start_thread(idle, NULL);
    }
    puts("ready");
    fflush(stdout);

    getchar();
    start_child(&jobs[2], gate[1]);
    const pthread_t late = start_thread(run_job, &jobs[3]);
    close(gate[1]);
    in_main_thread(200);
    pthread_join(early, NULL);
    pthread_join(late, NULL);
    while (wait(NULL) > 0) {
    }
    puts("done");
    fflush(stdout);
    while (getchar() != EOF) {
    }
    return 0;
}
