/* What the test firmware needs of QEMU's boards. */
#ifndef BOARD_H
#define BOARD_H

#include <barman.h>

#define TICK_RATE 10000

/* The program supplies these. Core 0 runs `run`, whose result is QEMU's exit status. */
int run(void);
void run_other_core(void);
void on_tick(const void* pc);

const struct bm_protocol_clock_info* board_clock(void);
uint32_t board_core(void);
void board_start_core(uint32_t core);
void board_start_ticks(void); /* on the calling core */
void board_stop_ticks(void);

/* Semihosting. */
void host_write_file(const char* name, const void* data, size_t size);
_Noreturn void host_exit(int status);

#define CHECK(condition) ((condition) ? (void)0 : host_exit(__LINE__ % 200 + 1))

/* store.c: starts the agent on the configured store, and writes what it took to dump.bin. */
bool store_start(uint32_t task_count, const struct bm_protocol_task_info* tasks);
void store_note_tick(const void* pc);
void store_dump(void);

#endif
