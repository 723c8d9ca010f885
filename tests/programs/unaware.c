/* Knows nothing of the sampler, which is preloaded. unaware SCENE COUNT [FILE] */
#include "work.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <sys/wait.h>
#include <threads.h>

DEFINE_WORK(work)
DEFINE_WORK(childs_work)

/* Four allocations and 1,000 bytes in each round. */
static void* allocate(void* rounds) {
    prctl(PR_SET_NAME, "allocator");
    for (long round = 0; round < (long)rounds; ++round) {
        void* volatile first = malloc(100);
        void* volatile second = calloc(10, 20);
        void* volatile larger = realloc(first, 300);
        void* aligned = NULL;
        require(posix_memalign(&aligned, 64, 400) == 0, "posix_memalign");
        *(volatile char*)aligned = 1;
        free(larger);
        free(second);
        free(aligned);
    }
    return NULL;
}

static void* wait_for_ever(void* has_started) {
    pthread_barrier_wait(has_started);
    pause();
    abort();
    return NULL;
}

static void allocate_on_a_thread(long rounds) {
    pthread_t thread;
    pthread_barrier_t has_started;
    pthread_barrier_init(&has_started, NULL, 2);
    require(pthread_create(&thread, NULL, wait_for_ever, &has_started) == 0, "pthread_create");
    pthread_barrier_wait(&has_started);
    require(pthread_create(&thread, NULL, allocate, (void*)rounds) == 0, "pthread_create");
    pthread_join(thread, NULL);
    pthread_barrier_destroy(&has_started);
}

static void wait_in_three_ways(long milliseconds) {
    require(usleep(milliseconds * 1000) == 0, "usleep");
    require(poll(NULL, 0, (int)milliseconds) == 0, "poll");
    require(select(0, NULL, NULL, NULL, &(struct timeval){0, milliseconds * 1000}) == 0, "select");
}

static void wait_in_rarer_ways(long milliseconds) {
    const struct timespec time = {0, milliseconds * 1000000};
    require(thrd_sleep(&time, NULL) == 0, "thrd_sleep");
#if __GLIBC_PREREQ(2, 35)
    struct epoll_event event;
    require(epoll_pwait2(epoll_create1(0), &event, 1, &time, NULL) == 0 || errno == ENOSYS, "epoll_pwait2");
#endif
    const int id = semget(IPC_PRIVATE, 1, 0600);
    struct sembuf take = {.sem_op = -1};
    const int has_timed_out = semtimedop(id, &take, 1, &time) != 0 && errno == EAGAIN;
    if (fork() == 0) {
        thrd_sleep(&time, NULL);
        _exit(semop(id, &(struct sembuf){.sem_op = 1}, 1));
    }
    const int taken = semop(id, &take, 1);
    wait(NULL);
    semctl(id, 0, IPC_RMID);
    require(has_timed_out, "semtimedop");
    require(taken == 0, "semop");
}

static void fork_and_exec(long milliseconds) {
    int status = 0;
    if (fork() == 0) {
        childs_work((double)milliseconds);
        _exit(0);
    }
    require(wait(&status) > 0 && status == 0, "the child failed");
    execl("/absent", "absent", NULL);
    work((double)milliseconds);
    execlp("sh", "sh", "-c", "exit 7", NULL);
}

/* As a daemon does. Its own file then has every number that the sampler had. */
static void take_descriptors(long milliseconds, const char* path) {
    closefrom(3);
    const int fd = open(path, O_RDWR);
    for (int number = fd + 1; number < 300; ++number) {
        dup2(fd, number);
    }
    work((double)milliseconds);
    require(lseek(fd, 0, SEEK_CUR) == 0, "the file was used");
}

static void work_in_library(long milliseconds, const char* path) {
    void* library = dlopen(path, RTLD_NOW);
    require(library != NULL, "dlopen");
    void (*function)(double) = NULL;
    *(void**)&function = dlsym(library, "in_library");
    function((double)milliseconds);
    dlclose(library);
}

int main(int argc, char** argv) {
    require(argc >= 3, "usage");
    const long count = strtol(argv[2], NULL, 10);
    if (strcmp(argv[1], "allocate") == 0) {
        allocate_on_a_thread(count);
    } else if (strcmp(argv[1], "faults") == 0) {
        fault_in(count);
    } else if (strcmp(argv[1], "waits") == 0) {
        wait_in_three_ways(count);
    } else if (strcmp(argv[1], "rarer-waits") == 0) {
        wait_in_rarer_ways(count);
    } else if (strcmp(argv[1], "family") == 0) {
        fork_and_exec(count);
    } else if (strcmp(argv[1], "daemon") == 0) {
        take_descriptors(count, argv[3]);
    } else if (strcmp(argv[1], "library") == 0) {
        work_in_library(count, argv[3]);
    } else {
        work((double)count);
    }
    return 0;
}
