/* faults_and_naps PAGES NAPS: takes that many page faults, and sleeps that many times. */
#include "work.h"

int main(int argc, char** argv) {
    require(argc == 3, "arguments");
    fault_in(strtol(argv[1], NULL, 10));
    for (long naps = strtol(argv[2], NULL, 10); naps > 0; --naps) {
        usleep(1000);
    }
    return 0;
}
