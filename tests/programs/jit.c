/* jit [TARGET]: maps memory as a JIT compiler does, and describes it in /tmp/perf-PID.map, which is a link to TARGET
 * if that is given. Prints "ready", and ends with its standard input. */
#include "work.h"

int main(int argc, char** argv) {
    const void* code = mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(code != MAP_FAILED, "mmap");
    char name[64];
    snprintf(name, sizeof name, "/tmp/perf-%d.map", getpid());
    require(argc < 2 || symlink(argv[1], name) == 0, "symlink");
    FILE* map = fopen(name, "w");
    require(map != NULL, "fopen");
    fprintf(map, "%lx 1000 made_at_run_time\n", (unsigned long)code);
    fclose(map);
    puts("ready");
    fflush(stdout);
    while (getchar() != EOF) {
    }
    return 0;
}
