/* Samples itself, and prints each result as a line of JSON. Built with -finstrument-functions.
 * sampled SCENE COUNT FILE|- [cpu] [posix] [denied] [no-calls] [slow] */
#include "work.h"

#include <gharial/annotate.h>
#include <gharial/sampler.h>

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>

#define UNTRACED __attribute__((no_instrument_function))
#define TRACED __attribute__((noinline))

struct scene {
    long count;
    struct gharial_sampler_options options;
    pthread_barrier_t barrier;
    pid_t worker;
};

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): for signal handlers */
static volatile sig_atomic_t signals_handled;
static struct gharial_sampler_allocations allocated;
static pthread_barrier_t* fork_barrier;
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

DEFINE_WORK(work)
DEFINE_WORK(other_work)

UNTRACED static void start(const struct scene* scene, pid_t thread) {
    errno = gharial_sampler_start(thread, &scene->options);
    if (errno != 0) {
        perror("gharial_sampler_start");
        abort();
    }
}

UNTRACED static void stop(pid_t thread) {
    struct gharial_sampler_result is = {0};
    const int error = gharial_sampler_stop(thread, &is);
    dprintf(1,
            "{\"error\": %d, \"pid\": %d, \"tid\": %d, \"ticks\": %.0f, \"rate\": %f, \"wall_ns\": %.0f, "
            "\"cpu_ns\": %.0f, \"minor_faults\": %.0f, \"major_faults\": %.0f, \"context_switches\": %.0f, "
            "\"allocations\": %.0f, \"allocated_bytes\": %.0f, \"lost\": %.0f, \"has_perf_timer\": %d, "
            "\"has_perf_counters\": %d, \"signals\": %d}\n",
            error, getpid(), thread != 0 ? thread : gettid(), (double)is.ticks, is.rate, (double)is.wall_ns,
            (double)is.cpu_ns, (double)is.minor_faults, (double)is.major_faults, (double)is.context_switches,
            (double)is.allocations, (double)is.allocated_bytes, (double)is.lost, is.has_perf_timer,
            is.has_perf_counters, signals_handled);
}

TRACED static void rest(long milliseconds) {
    struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0) {
    }
}

TRACED static void touch_fresh_pages(long pages) {
    const size_t size = (size_t)pages * getpagesize();
    char* memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED, "mmap");
    madvise(memory, size, MADV_NOHUGEPAGE);
    for (size_t offset = 0; offset < size; offset += getpagesize()) {
        ((volatile char*)memory)[offset] = 1;
    }
    munmap(memory, size);
}

TRACED static void leaf(void) {
    __asm__ volatile("");
}

TRACED static void branch(void) {
    leaf();
    leaf();
}

TRACED static void tree(long branches) {
    for (; branches > 0; --branches) {
        branch();
    }
}

TRACED static void descend(int depth, jmp_buf top) { /* NOLINT(misc-no-recursion) */
    if (depth == 1) {
        longjmp(top, 1);
    }
    if (depth > 1) {
        descend(depth - 1, top);
    }
}

TRACED static void catch_jump(int depth) {
    jmp_buf top;
    if (setjmp(top) == 0) {
        descend(depth, top);
    }
}

/* The first run brings in the code and the stack that the second needs. */
static void pages(struct scene* scene) {
    for (int run = 0; run < 2; ++run) {
        start(scene, 0);
        work(10);
        touch_fresh_pages(run == 0 ? 1 : scene->count);
        work(10);
        stop(0);
    }
}

static void file_pages(struct scene* scene) {
    const size_t size = (size_t)scene->count * getpagesize();
    const int fd = open("pages", O_RDWR | O_CREAT, 0600);
    char* bytes = calloc(size, 1);
    require(write(fd, bytes, size) == (ssize_t)size && fsync(fd) == 0, "write");
    free(bytes);
    posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
    const volatile char* memory = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
    madvise((void*)memory, size, MADV_RANDOM);
    start(scene, 0);
    for (size_t offset = 0; offset < size; offset += getpagesize()) {
        require(memory[offset] == 0, "read");
    }
    stop(0);
}

static void work_and_rest(struct scene* scene) {
    start(scene, 0);
    work(0.75 * (double)scene->count);
    other_work(0.25 * (double)scene->count);
    rest(scene->count);
    stop(0);
}

static void naps(struct scene* scene) {
    start(scene, 0);
    for (long nap = 0; nap < scene->count; ++nap) {
        rest(2);
    }
    stop(0);
}

static void calls(struct scene* scene) {
    start(scene, 0);
    tree(scene->count);
    stop(0);
    tree(1);
}

static void jumps(struct scene* scene) {
    start(scene, 0);
    catch_jump((int)scene->count);
    branch();
    stop(0);
}

static void keeps_errno(struct scene* scene) {
    volatile int* error = &errno;
    start(scene, 0);
    /* The handler's calls now fail, and so set errno. */
    closefrom(3);
    *error = EDOM;
    for (const double end = thread_milliseconds() + (double)scene->count; thread_milliseconds() < end;) {
        tree(100);
        require(*error == EDOM, "errno changed");
    }
    require(gharial_sampler_start(0, NULL) == EBUSY && *error == EDOM, "errno changed");
    stop(0);
}

static void* touch_beside_others(void* argument) {
    struct scene* scene = argument;
    prctl(PR_SET_NAME, "toucher");
    start(scene, 0);
    pthread_barrier_wait(&scene->barrier);
    touch_fresh_pages(200);
    work(6);
    require(close(open("/dev/null", O_RDONLY)) == 0, "the program has no descriptor left");
    pthread_barrier_wait(&scene->barrier);
    if (gettid() % 2 == 0) {
        stop(0);
    }
    return NULL;
}

static void threads(struct scene* scene) {
    pthread_t all[scene->count];
    pthread_barrier_init(&scene->barrier, NULL, scene->count);
    for (int round = 0; round < 2; ++round) {
        for (long index = 0; index < scene->count; ++index) {
            require(pthread_create(&all[index], NULL, touch_beside_others, scene) == 0, "pthread_create");
        }
        for (long index = 0; index < scene->count; ++index) {
            pthread_join(all[index], NULL);
        }
    }
}

static void* work_when_told(void* argument) {
    struct scene* scene = argument;
    prctl(PR_SET_NAME, "worker");
    scene->worker = gettid();
    for (int run = 0; run < 2; ++run) {
        pthread_barrier_wait(&scene->barrier);
        pthread_barrier_wait(&scene->barrier);
        touch_fresh_pages(scene->count);
        work(20);
        tree(10000);
        pthread_barrier_wait(&scene->barrier);
        pthread_barrier_wait(&scene->barrier);
        tree(20000);
    }
    return NULL;
}

static void another(struct scene* scene) {
    pthread_t thread;
    pthread_barrier_init(&scene->barrier, NULL, 2);
    require(pthread_create(&thread, NULL, work_when_told, scene) == 0, "pthread_create");
    for (int run = 0; run < 2; ++run) {
        pthread_barrier_wait(&scene->barrier);
        start(scene, scene->worker);
        pthread_barrier_wait(&scene->barrier);
        touch_fresh_pages(scene->count);
        pthread_barrier_wait(&scene->barrier);
        stop(scene->worker);
        pthread_barrier_wait(&scene->barrier);
    }
    pthread_join(thread, NULL);
}

static void* call_for_ever(void* argument) {
    __atomic_store_n(&((struct scene*)argument)->worker, gettid(), __ATOMIC_RELEASE);
    while (getpid() != 0) {
        tree(100);
    }
    return NULL;
}

/* The last run is left to the exit. */
static void restarts(struct scene* scene) {
    pthread_t thread;
    require(pthread_create(&thread, NULL, call_for_ever, scene) == 0, "pthread_create");
    while (__atomic_load_n(&scene->worker, __ATOMIC_ACQUIRE) == 0) {
        rest(1);
    }
    for (long run = 0; run < scene->count; ++run) {
        start(scene, scene->worker);
        usleep(100);
        stop(scene->worker);
    }
    start(scene, scene->worker);
}

static void forks(struct scene* scene) {
    int status = 0;
    start(scene, 0);
    tree(scene->count);
    if (fork() == 0) {
        require(gharial_sampler_stop(0, NULL) == ESRCH, "the child is sampled");
        other_work(10);
        start(scene, 0);
        work(30);
        stop(0);
        exit(0);
    }
    require(wait(&status) > 0 && status == 0, "the child failed");
    work(30);
    stop(0);
}

static void* tick_during_fork(void* scene) {
    sigset_t ticks;
    sigemptyset(&ticks);
    sigaddset(&ticks, SIGURG);
    start(scene, 0);
    pthread_sigmask(SIG_BLOCK, &ticks, NULL);
    dprintf(1, "ready\n");
    pthread_barrier_wait(fork_barrier);
    pthread_sigmask(SIG_UNBLOCK, &ticks, NULL);
    rest(((struct scene*)scene)->count);
    pthread_barrier_wait(fork_barrier);
    pthread_barrier_wait(fork_barrier);
    work(20);
    stop(0);
    return NULL;
}

/* It runs with the library's lock held, and waits for the other thread, as fork does for one that is in malloc. */
static void wait_within_fork(void) {
    pthread_barrier_wait(fork_barrier);
    pthread_barrier_wait(fork_barrier);
}

/* A thread's first tick after a recorder has come falls within another's fork. */
static void slow_fork(struct scene* scene) {
    pthread_t thread;
    fork_barrier = &scene->barrier;
    pthread_barrier_init(fork_barrier, NULL, 2);
    pthread_atfork(wait_within_fork, NULL, NULL);
    require(pthread_create(&thread, NULL, tick_during_fork, scene) == 0, "pthread_create");
    require(getchar() == '\n', "no word to go on");
    while (!gharial_annotate_is_on()) {
        rest(1);
    }
    if (fork() == 0) {
        _exit(0);
    }
    pthread_barrier_wait(fork_barrier);
    pthread_join(thread, NULL);
}

static struct gharial_sampler_allocations count_if_on_signal_stack(void* unused) {
    (void)unused;
    stack_t stack;
    signals_handled = signals_handled + (sigaltstack(NULL, &stack) == 0 && stack.ss_flags == SS_ONSTACK);
    return allocated;
}

static void signal_stack(struct scene* scene) {
    static char room[64 << 10];
    require(sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL) == 0, "sigaltstack");
    scene->options.read_allocations = count_if_on_signal_stack;
    start(scene, 0);
    work((double)scene->count);
    stop(0);
}

TRACED static void on_own_signal(int signal) {
    (void)signal;
    signals_handled = signals_handled + 1;
}

static void shares_signal(struct scene* scene) {
    signal(SIGURG, on_own_signal);
    start(scene, 0);
    for (long count = 0; count < scene->count; ++count) {
        work(2);
        kill(getpid(), SIGURG);
    }
    stop(0);
}

static void alarms(struct scene* scene) {
    signal(SIGALRM, on_own_signal);
    start(scene, 0);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 50}, {0, 50}}, NULL);
    tree(scene->count);
    signal(SIGALRM, SIG_IGN);
    stop(0);
}

static struct gharial_sampler_allocations read_allocated(void* context) {
    return *(volatile struct gharial_sampler_allocations*)context;
}

static void runtime(struct scene* scene) {
    allocated = (struct gharial_sampler_allocations){SIZE_MAX - 2, SIZE_MAX - 100};
    scene->options.read_allocations = read_allocated;
    scene->options.context = &allocated;
    start(scene, 0);
    for (long count = 0; count < scene->count; ++count) {
        allocated.count += 1;
        allocated.bytes += 48;
        work(1);
    }
    stop(0);
}

static void killed(struct scene* scene) {
    start(scene, 0);
    work((double)scene->count);
    raise(SIGKILL);
}

static void mistakes(struct scene* scene) {
    typedef struct gharial_sampler_options options;
    require(gharial_sampler_stop(0, NULL) == ESRCH, "stop before start");
    require(gharial_sampler_start(getppid(), NULL) == ESRCH, "another process");
    require(gharial_sampler_start(-1, NULL) == ESRCH, "no thread");
    require(gharial_sampler_start(0, &(options){.period_us = 99}) == EINVAL, "period");
    require(gharial_sampler_start(0, &(options){.mode = 2}) == EINVAL, "mode");
    require(gharial_sampler_start(0, &(options){.signal = SIGKILL}) == EINVAL, "signal");
    require(gharial_sampler_open("second") == EBUSY, "a second file");
    start(scene, 0);
    require(gharial_sampler_start(0, NULL) == EBUSY, "a second start");
    require(gharial_sampler_close() == 0 && gharial_sampler_stop(0, NULL) == ESRCH, "close");
    require(gharial_sampler_start(0, &(options){.signal = SIGPROF}) == EINVAL, "a second signal");
    require(gharial_sampler_open(NULL) == EINVAL && gharial_sampler_open("/dev/null") == EINVAL, "no file");
    require(gharial_sampler_open("absent/file") == ENOENT, "no folder");
    require(gharial_sampler_open("second") == 0, "the next file");
    calls(scene);
}

/* As a container's usual filter does. */
static void deny_perf(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules}) == 0,
            "seccomp");
}

int main(int argc, char** argv) {
#define SCENE(name)                                                                                                    \
    { #name, name }
    static const struct {
        const char* name;
        void (*play)(struct scene*);
    } scenes[] = {SCENE(pages),       SCENE(file_pages), SCENE(work_and_rest), SCENE(naps),    SCENE(calls),
                  SCENE(jumps),       SCENE(threads),    SCENE(another),       SCENE(forks),   SCENE(shares_signal),
                  SCENE(keeps_errno), SCENE(restarts),   SCENE(alarms),        SCENE(runtime), SCENE(killed),
                  SCENE(mistakes),    SCENE(slow_fork),  SCENE(signal_stack)};
    static struct scene scene;
    require(argc >= 4, "usage");
    scene.count = strtol(argv[2], NULL, 10);
    for (int index = 4; index < argc; ++index) {
        scene.options.mode = strcmp(argv[index], "cpu") == 0 ? GHARIAL_SAMPLER_CPU_TIME : scene.options.mode;
        scene.options.period_us = strcmp(argv[index], "slow") == 0 ? 10000 : scene.options.period_us;
        scene.options.without_perf |= strcmp(argv[index], "posix") == 0;
        scene.options.without_calls |= strcmp(argv[index], "no-calls") == 0;
        if (strcmp(argv[index], "denied") == 0) {
            deny_perf();
        }
    }
    errno = strcmp(argv[3], "-") != 0 ? gharial_sampler_open(argv[3]) : 0;
    if (errno != 0) {
        perror(argv[3]);
        return 1;
    }
    for (size_t index = 0; index < sizeof scenes / sizeof *scenes; ++index) {
        if (strcmp(argv[1], scenes[index].name) == 0) {
            scenes[index].play(&scene);
            return 0;
        }
    }
    return 2;
}
