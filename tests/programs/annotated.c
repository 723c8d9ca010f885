/* Uses the annotation library as its arguments say, each of which is one step: `annotated "begin load" end`.
 * Without any, it takes a step from each line of its input, and answers with "on" or "off". */
#include <gharial/annotate.h>
#include <streamline_annotate.h>

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void fail(const char* why) {
    fprintf(stderr, "annotated: %s\n", why);
    _exit(1);
}

static void write_spans(const char* name, long count) {
    errno = EDOM;
    for (long done = 0; done < count; ++done) {
        gharial_annotate_begin(name);
        gharial_annotate_end();
    }
    if (errno != EDOM) {
        fail("errno changed");
    }
}

static void nest(const char* name, long depth) {
    for (long level = 0; level < depth; ++level) {
        gharial_annotate_begin(name);
    }
    for (long level = 0; level < depth; ++level) {
        gharial_annotate_end();
    }
}

static void write_markers(const char* text, long count) {
    for (long done = 0; done < count; ++done) {
        gharial_annotate_mark(text);
    }
}

static void count_up_to(const char* name, long last) {
    const uint32_t counter = gharial_annotate_define_counter("Test", name, "", GHARIAL_ANNOTATE_INCREASE);
    for (long value = 1; value <= last; ++value) {
        gharial_annotate_value(counter, value);
    }
}

/* One job on each side of every power of two up to 2^32, named after its length. */
static void write_jobs(void) {
    CAM_TRACK(1, 1, -1, "Jobs");
    for (unsigned job = 2; job < 2 * 33; ++job) {
        const unsigned long long length = (1ULL << job / 2) - job % 2;
        char name[24];
        snprintf(name, sizeof name, "%llu", length);
        CAM_JOB(1, job, name, 1, gator_get_time(), length, ANNOTATE_RED);
    }
}

static void write_image(const char* text, long size) {
    char* bytes = calloc(size, 1);
    bytes[0] = 'B';
    bytes[1] = 'M';
    ANNOTATE_VISUAL(bytes, size, text);
    free(bytes);
}

static void* work(void* name) {
    prctl(PR_SET_NAME, name);
    write_spans(name, 100);
    return NULL;
}

struct stayer {
    const char* name;
    sem_t* has_worked;
};

static void* work_and_stay(void* given) {
    const struct stayer* stayer = given;
    work((void*)stayer->name);
    sem_post(stayer->has_worked);
    pause();
    return NULL;
}

static void leave_a_thread(const char* name) {
    static sem_t has_worked;
    struct stayer stayer = {name, &has_worked};
    pthread_t thread;
    sem_init(&has_worked, 0, 0);
    pthread_create(&thread, NULL, work_and_stay, &stayer);
    sem_wait(&has_worked);
}

/* Eight at a time, so that later ones take over the rings of earlier ones. */
static void run_threads(const char* name, long count) {
    pthread_t threads[8];
    for (; count > 0; count -= 8) {
        for (int place = 0; place < 8; ++place) {
            pthread_create(&threads[place], NULL, work, (void*)name);
        }
        for (int place = 0; place < 8; ++place) {
            pthread_join(threads[place], NULL);
        }
    }
}

/* The parent waits, and takes no more steps. An orphan's parent does not wait. */
static void go_on_in_child(int is_orphan) {
    const pid_t parent = getpid();
    int status = 0;
    if (fork() != 0) {
        if (!is_orphan) {
            wait(&status);
            write_spans("parent", 1);
        }
        exit(status != 0);
    }
    while (is_orphan && getppid() == parent) {
        usleep(1000);
    }
}

/* From here any system call of this thread is fatal, but those of a step, and the clock's where it has no vDSO. */
static void forbid_system_calls(void) {
#define ALLOW(call) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
    struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                  ALLOW(SYS_read),
                                  ALLOW(SYS_write),
                                  ALLOW(SYS_exit_group),
                                  ALLOW(SYS_clock_gettime),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};
    const struct sock_fprog program = {sizeof rules / sizeof rules[0], rules};
    prctl(PR_SET_DUMPABLE, 0);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
        fail("no seccomp");
    }
}

static int take_annotating_step(const char* verb, const char* name, long number) {
    static uint32_t level;
    if (strcmp(verb, "begin") == 0) {
        gharial_annotate_begin(name);
    } else if (strcmp(verb, "end") == 0) {
        gharial_annotate_end();
    } else if (strcmp(verb, "spans") == 0) {
        write_spans(name, number);
    } else if (strcmp(verb, "nest") == 0) {
        nest(name, number);
    } else if (strcmp(verb, "mark") == 0) {
        write_markers(name, number);
    } else if (strcmp(verb, "count") == 0) {
        count_up_to(name, number);
    } else if (strcmp(verb, "define-level") == 0) {
        level = gharial_annotate_define_counter("Test", name, "items", GHARIAL_ANNOTATE_LEVEL);
    } else if (strcmp(verb, "level") == 0) {
        gharial_annotate_value(level, number);
    } else if (strcmp(verb, "channel") == 0) {
        ANNOTATE_NAME_CHANNEL(0, 0, name);
    } else if (strcmp(verb, "text") == 0) {
        ANNOTATE(name);
    } else if (strcmp(verb, "jobs") == 0) {
        write_jobs();
    } else if (strcmp(verb, "image") == 0) {
        write_image(name, number);
    } else if (strcmp(verb, "threads") == 0) {
        run_threads(name, number);
    } else if (strcmp(verb, "thread") == 0) {
        leave_a_thread(name);
    } else {
        return 0;
    }
    return 1;
}

/* A verb, then perhaps a name, then perhaps a number. */
static void take_step(const char* step) {
    char verb[32] = "";
    char name[2048] = "";
    long number = 1;
    sscanf(step, "%31s %2047s %ld", verb, name, &number);
    if (take_annotating_step(verb, name, number)) {
        return;
    }
    if (strcmp(verb, "sleep") == 0) {
        usleep(1000 * strtol(name, NULL, 10));
    } else if (strcmp(verb, "fork") == 0 || strcmp(verb, "orphan") == 0) {
        go_on_in_child(verb[0] == 'o');
    } else if (strcmp(verb, "crash") == 0) {
        raise(SIGKILL);
    } else if (strcmp(verb, "forbid") == 0) {
        forbid_system_calls();
    } else if (strcmp(verb, "call") == 0) {
        getppid();
    } else if (strcmp(verb, "close") == 0) {
        for (int fd = 3; fd < 64; ++fd) {
            dup2(STDOUT_FILENO, fd);
        }
    } else if (strcmp(verb, "print") == 0) {
        for (int fd = 0; fd <= STDERR_FILENO; ++fd) {
            dprintf(fd, "%200s\n", name);
        }
    } else if (strcmp(verb, "leave") == 0) {
        pthread_exit(NULL);
    } else if (strcmp(verb, "ask") != 0) {
        fail(step);
    }
}

int main(int count, char** steps) {
    char line[4096];
    for (int place = 1; place < count; ++place) {
        take_step(steps[place]);
    }
    while (count == 1 && fgets(line, sizeof line, stdin) != NULL) {
        take_step(line);
        puts(gharial_annotate_is_on() ? "on" : "off");
        fflush(stdout);
    }
    return 0;
}
