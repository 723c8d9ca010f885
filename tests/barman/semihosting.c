#include "board.h"

enum { SYS_OPEN = 1, SYS_CLOSE = 2, SYS_WRITE = 5, SYS_EXIT_EXTENDED = 0x20 };

/* QEMU reads the block as little-endian, whatever the core is. */
static uintptr_t call_host(uintptr_t operation, uintptr_t first, uintptr_t second, uintptr_t third) {
    volatile uintptr_t block[3];
    block[0] = first;
    block[1] = second;
    block[2] = third;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (int i = 0; i < 3; ++i) {
        block[i] = sizeof block[i] == 8 ? __builtin_bswap64(block[i]) : __builtin_bswap32(block[i]);
    }
#endif
#if defined(__aarch64__)
    register uintptr_t result __asm__("x0") = operation;
    register volatile uintptr_t* argument __asm__("x1") = block;
    __asm__ volatile("hlt #0xf000" : "+r"(result) : "r"(argument) : "memory");
#else
    register uintptr_t result __asm__("r0") = operation;
    register volatile uintptr_t* argument __asm__("r1") = block;
#if BM_IS_M_PROFILE
    __asm__ volatile("bkpt #0xab" : "+r"(result) : "r"(argument) : "memory");
#else
    __asm__ volatile("svc #0x123456" : "+r"(result) : "r"(argument) : "memory");
#endif
#endif
    return result;
}

void host_write_file(const char* name, const void* data, size_t size) {
    const uintptr_t write_binary = 5;
    size_t length = 0;
    while (name[length] != '\0') {
        ++length;
    }
    const uintptr_t file = call_host(SYS_OPEN, (uintptr_t)name, write_binary, length);
    CHECK(call_host(SYS_WRITE, file, (uintptr_t)data, size) == 0);
    call_host(SYS_CLOSE, file, 0, 0);
}

void host_exit(int status) {
    const uintptr_t application_exit = 0x20026;
    for (;;) {
        call_host(SYS_EXIT_EXTENDED, application_exit, status, 0);
    }
}
