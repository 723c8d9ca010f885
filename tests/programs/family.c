/* family LIBRARY PROGRAM [ARGUMENT...]: works for 200 ms each in a named thread, a child process and a library that
 * it loads, and then becomes PROGRAM. */
#include "work.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

DEFINE_WORK(in_thread)
DEFINE_WORK(in_child)

static void* run_thread(void* unused) {
    pthread_setname_np(pthread_self(), "helper");
    in_thread(200);
    return unused;
}

int main(int argc, char** argv) {
    require(argc >= 3, "arguments");
    const pid_t child = fork();
    require(child >= 0, "fork");
    if (child == 0) {
        in_child(200);
        return 0;
    }
    pthread_t thread;
    require(pthread_create(&thread, NULL, run_thread, NULL) == 0, "pthread_create");

    void* library = dlopen(argv[1], RTLD_NOW);
    require(library != NULL, argv[1]);
    ((void (*)(double))dlsym(library, "in_library"))(200);

    pthread_join(thread, NULL);
    waitpid(child, NULL, 0);
    execv(argv[2], argv + 2);
    require(0, argv[2]);
}
