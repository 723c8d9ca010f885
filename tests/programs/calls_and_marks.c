/* calls_and_marks COUNT [MARKER_FILE TEXT...]
 * Calls getppid exactly COUNT times, a third each in itself, a thread and a child. Then writes each TEXT to the file.
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void* make_calls(void* count) {
    for (long left = *(long*)count; left > 0; --left) {
        syscall(SYS_getppid);
    }
    return NULL;
}

int main(int argc, char** argv) {
    if (argc < 2) {
        return 2;
    }
    long third = strtol(argv[1], NULL, 10) / 3;
    long rest = strtol(argv[1], NULL, 10) - 2 * third;
    pthread_t thread;
    if (pthread_create(&thread, NULL, make_calls, &third) != 0 || pthread_join(thread, NULL) != 0) {
        return 1;
    }
    const pid_t child = fork();
    make_calls(child == 0 ? &third : &rest);
    if (child == 0) {
        _exit(0);
    }
    if (waitpid(child, NULL, 0) < 0) {
        return 1;
    }
    const int marker = argc > 2 ? open(argv[2], O_WRONLY) : -1;
    for (int index = 3; index < argc; ++index) {
        if (write(marker, argv[index], strlen(argv[index])) < 0) {
            perror(argv[2]);
            return 1;
        }
    }
    return 0;
}
