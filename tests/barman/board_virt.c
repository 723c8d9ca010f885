/* QEMU's `virt`, in either state: the virtual timer, through a GICv2. Each core has 16 KiB of stack. */
#include "board.h"

#define GIC_DISTRIBUTOR 0x08000000U
#define GIC_CPU 0x08010000U
#define TIMER_INTERRUPT 27
#define TIMER_HZ 62500000

#if defined(__aarch64__)

__asm__(".section .start, \"ax\"\n"
        ".global reset\n"
        "reset:\n"
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        "  mrs x0, sctlr_el1\n orr x0, x0, #1 << 25\n msr sctlr_el1, x0\n isb\n"
#endif
        "  mrs x0, mpidr_el1\n and x0, x0, #0xff\n"
        "  adrp x1, stack_top\n sub x1, x1, x0, lsl #14\n mov sp, x1\n"
        "  adr x1, vectors\n msr vbar_el1, x1\n"
        "  b start_core\n"
        ".balign 2048\n"
        "vectors:\n"
        "  .skip 0x200\n"
        "  mov w0, #250\n b host_exit\n"
        ".balign 0x80\n"
        "  b interrupt\n"
        "interrupt:\n"
        "  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,30\n str x\\n, [sp, #-16]!\n .endr\n"
        "  mrs x0, elr_el1\n bl handle_interrupt\n"
        "  .irp n, 30,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0\n ldr x\\n, [sp], #16\n .endr\n"
        "  eret\n"
        ".text\n");

#define READ_MPIDR "mrs %0, mpidr_el1"
#define READ_TIME "mrs %0, cntvct_el0"
#define READ_DEADLINE "mrs %0, cntv_cval_el0"
#define WRITE_DEADLINE "msr cntv_cval_el0, %0"
#define WRITE_TIMER_CONTROL "msr cntv_ctl_el0, %0"
#define UNMASK "msr daifclr, #2"
#define CPU_ON 0xc4000003U
#define ARGUMENT(number) __asm__("x" #number)

#else

/* An interrupt is handled on the supervisor's stack. */
__asm__(".section .start, \"ax\"\n"
        ".arm\n"
        ".global reset\n"
        "reset:\n"
        "  b begin\n b fault\n b fault\n b fault\n b fault\n b fault\n b interrupt\n"
        "fault:\n"
        "  cps #0x13\n mov r0, #250\n b host_exit\n"
        "begin:\n"
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        "  setend be\n mrc p15, 0, r0, c1, c0, 0\n orr r0, r0, #1 << 25\n mcr p15, 0, r0, c1, c0, 0\n"
#endif
        "  mrc p15, 0, r0, c0, c0, 5\n and r0, r0, #0xff\n"
        "  movw r1, :lower16:stack_top\n movt r1, :upper16:stack_top\n sub sp, r1, r0, lsl #14\n"
        "  adr r1, reset\n mcr p15, 0, r1, c12, c0, 0\n"
        "  b start_core\n"
        "interrupt:\n"
        "  sub lr, lr, #4\n srsdb sp!, #0x13\n cps #0x13\n push {r0-r4, r12, lr}\n"
        "  ldr r0, [sp, #28]\n mov r4, sp\n bic sp, sp, #7\n bl handle_interrupt\n mov sp, r4\n"
        "  pop {r0-r4, r12, lr}\n rfeia sp!\n"
        ".text\n");

#define READ_MPIDR "mrc p15, 0, %0, c0, c0, 5"
#define READ_TIME "mrrc p15, 1, %Q0, %R0, c14"
#define READ_DEADLINE "mrrc p15, 3, %Q0, %R0, c14"
#define WRITE_DEADLINE "mcrr p15, 3, %Q0, %R0, c14"
#define WRITE_TIMER_CONTROL "mcr p15, 0, %0, c14, c3, 1"
#define UNMASK "cpsie i"
#define CPU_ON 0x84000003U
#define ARGUMENT(number) __asm__("r" #number)

#endif

void reset(void);

static uint32_t little_endian(uint32_t value) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap32(value) : value;
}

static void write_gic(uintptr_t address, uint32_t value) {
    *(volatile uint32_t*)address = little_endian(value);
}

void start_core(uintptr_t core) {
    if (core == 0) {
        host_exit(run());
    }
    run_other_core();
    for (;;) {
        __asm__ volatile("wfi");
    }
}

void handle_interrupt(const void* pc) {
    const uint32_t id = little_endian(*(volatile uint32_t*)(GIC_CPU + 0xc));
    if (id == TIMER_INTERRUPT) {
        uint64_t deadline;
        __asm__ volatile(READ_DEADLINE : "=r"(deadline));
        __asm__ volatile(WRITE_DEADLINE : : "r"(deadline + TIMER_HZ / TICK_RATE));
        on_tick(pc);
        write_gic(GIC_CPU + 0x10, id);
    }
}

bm_uint64 barman_ext_get_timestamp(void) {
    uint64_t time;
    __asm__ volatile(READ_TIME : "=r"(time));
    return time;
}

const struct bm_protocol_clock_info* board_clock(void) {
    static const struct bm_protocol_clock_info clock = {0, 1000000000, TIMER_HZ, 0};
    return &clock;
}

uint32_t board_core(void) {
    uintptr_t mpidr;
    __asm__ volatile(READ_MPIDR : "=r"(mpidr));
    return mpidr & 0xff;
}

void board_start_core(uint32_t core) {
    register uintptr_t result ARGUMENT(0) = CPU_ON;
    register uintptr_t target ARGUMENT(1) = core;
    register uintptr_t entry ARGUMENT(2) = (uintptr_t)reset;
    __asm__ volatile("hvc #0" : "+r"(result) : "r"(target), "r"(entry) : "memory");
    CHECK(result == 0);
}

void board_start_ticks(void) {
    write_gic(GIC_DISTRIBUTOR, 1);
    write_gic(GIC_DISTRIBUTOR + 0x100, 1U << TIMER_INTERRUPT);
    write_gic(GIC_CPU + 4, 0xff);
    write_gic(GIC_CPU, 1);
    __asm__ volatile(WRITE_DEADLINE : : "r"(barman_ext_get_timestamp() + TIMER_HZ / TICK_RATE));
    __asm__ volatile(WRITE_TIMER_CONTROL "\n" UNMASK : : "r"((uintptr_t)1) : "memory");
}

void board_stop_ticks(void) {
    __asm__ volatile(WRITE_TIMER_CONTROL : : "r"((uintptr_t)0) : "memory");
}
