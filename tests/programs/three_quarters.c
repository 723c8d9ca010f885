/* three_quarters [MILLISECONDS]: three quarters of that CPU time go to main > outer > inner > hot, and the rest to
 * main > cold. */
#include "work.h"

DEFINE_WORK(hot)
DEFINE_WORK(cold)

__attribute__((noinline)) void inner(double milliseconds) {
    hot(milliseconds);
}

__attribute__((noinline)) void outer(double milliseconds) {
    inner(milliseconds);
}

int main(int argc, char** argv) {
    const double total = argc > 1 ? strtod(argv[1], NULL) : 2000;
    const double start = thread_milliseconds();
    const int rounds = 10;
    const double each = total / rounds;
    /* Deadlines, so that overshoots do not add up. */
    for (int round = 0; round < rounds; ++round) {
        outer(start + each * (round + 0.75) - thread_milliseconds());
        cold(start + each * (round + 1) - thread_milliseconds());
    }
    return 0;
}
