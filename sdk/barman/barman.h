/* barman, the bare-metal agent. See docs/barman.md.
 *
 * One core calls barman_initialize, once. From then on any core may call anything else, from privileged code, in
 * interrupts too. If BARMAN_DISABLED is 1 every call does nothing and succeeds, but the waits still wait. */
#ifndef BARMAN_H
#define BARMAN_H

#include "barman_settings.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef bool bm_bool;
typedef uint8_t bm_uint8;
typedef uint16_t bm_uint16;
typedef uint32_t bm_uint32;
typedef uint64_t bm_uint64;
typedef uintptr_t bm_uintptr;
typedef uint32_t bm_task_id_t;
typedef uintptr_t bm_datastore_block_length;
/* Core n is bit n % 8 of byte n / 8. */
typedef uint8_t bm_core_set[(BM_CONFIG_MAX_CORES + 7) / 8];

#define BM_TRUE true
#define BM_FALSE false
#define BM_NULL NULL

/* ns = (timestamp - base) * multiplier / divisor */
struct bm_protocol_clock_info {
    bm_uint64 timestamp_base;
    bm_uint64 timestamp_multiplier;
    bm_uint64 timestamp_divisor;
    bm_uint64 unix_base_ns; /* the date of the base, or 0 */
};

struct bm_protocol_task_info {
    bm_task_id_t task_id;
    const char* task_name; /* 31 bytes are kept */
};

/* Code that does not run where it was linked. */
struct bm_protocol_mmap_layout {
#if BM_CONFIG_MAX_TASK_INFOS > 0
    bm_task_id_t task_id;
#endif
    bm_uintptr base_address;
    bm_uintptr length;
    bm_uintptr image_offset; /* in the ELF file */
    const char* image_name;  /* that file's name */
};

/* Why the last task stopped. */
enum bm_task_switch_reason { BM_TASK_SWITCH_REASON_PREEMPTED = 0, BM_TASK_SWITCH_REASON_WAIT = 1 };

#define BM_ANNOTATE_COLOR_RGB(red, green, blue) (0x1b000000U | (red) << 16 | (green) << 8 | (blue))
#define BM_ANNOTATE_COLOR_CYCLIC 0U
#define BM_ANNOTATE_COLOR_RED 0x1bff0000U
#define BM_ANNOTATE_COLOR_GREEN 0x1b00ff00U
#define BM_ANNOTATE_COLOR_BLUE 0x1b0000ffU
#define BM_ANNOTATE_COLOR_CYAN 0x1b00ffffU
#define BM_ANNOTATE_COLOR_PURPLE 0x1bff00ffU
#define BM_ANNOTATE_COLOR_YELLOW 0x1bffff00U
#define BM_ANNOTATE_COLOR_WHITE 0x1bffffffU
#define BM_ANNOTATE_COLOR_LTGRAY 0x1bbbbbbbU
#define BM_ANNOTATE_COLOR_DKGRAY 0x1b555555U
#define BM_ANNOTATE_COLOR_BLACK 0x1b000000U

/* clang-format off */
#if BARMAN_DISABLED
#define BM_API static inline
#define BM_OR_STUB(body) { body; }
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#else
#define BM_API
#define BM_OR_STUB(body) ;
#endif

#if BM_CONFIG_MAX_TASK_INFOS > 0
#define BM_TASK_PARAMETERS bm_uint32 num_task_entries, const struct bm_protocol_task_info* task_entries,
#else
#define BM_TASK_PARAMETERS
#endif
#if BM_CONFIG_MAX_MMAP_LAYOUTS > 0
#define BM_MMAP_PARAMETERS bm_uint32 num_mmap_entries, const struct bm_protocol_mmap_layout* mmap_entries,
#else
#define BM_MMAP_PARAMETERS
#endif
/* All is copied. A null name or clock is the one in barman.xml. The rate is in Hz, or 0 if there is no timer. */
#define BM_COMMON_PARAMETERS \
    const char* target_name, const struct bm_protocol_clock_info* clock_info, BM_TASK_PARAMETERS BM_MMAP_PARAMETERS \
    bm_uint32 timer_sample_rate

/* False if it has been done, the store refuses, the clock has a zero in its ratio, or the names do not fit.
 * Entries beyond a table's size are left out, and a null array has none. */
#if BM_HAS_RAM_STORE
BM_API bm_bool barman_initialize(bm_uint8* buffer, bm_uintptr buffer_length, BM_COMMON_PARAMETERS)
    BM_OR_STUB(return true)
#elif BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_STM
/* Null configuration registers are left to the debugger. */
BM_API bm_bool barman_initialize_with_stm_interface(void* stm_configuration_registers,
    void* stm_extended_stimulus_ports, BM_COMMON_PARAMETERS) BM_OR_STUB(return true)
#elif BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_ITM && BM_IS_M_PROFILE
BM_API bm_bool barman_initialize_with_itm_interface(BM_COMMON_PARAMETERS) BM_OR_STUB(return true)
#elif BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_ITM
BM_API bm_bool barman_initialize_with_itm_interface(void* itm_registers, BM_COMMON_PARAMETERS) BM_OR_STUB(return true)
#else
BM_API bm_bool barman_initialize_with_user_supplied(void* datastore_config, BM_COMMON_PARAMETERS)
    BM_OR_STUB(return true)
#endif

/* Chooses the events of the cores with this MIDR, before their first sample. barman_initialize does it for those in
 * barman.xml, and a later call wins. Null allows all cores. False if the events, with the cycle counter, are more than
 * BM_CONFIG_MAX_COUNTERS, or the families more than BM_CONFIG_MAX_PMU_FAMILIES. */
BM_API bm_bool barman_initialize_pmu_family(bm_uint32 midr, bm_uint32 n_event_types, const bm_uint32* event_types,
    const bm_uint8* allowed_cores) BM_OR_STUB(return true)

/* While it is disabled, as at first, only names and table entries are recorded. */
BM_API void barman_enable_sampling(void) BM_OR_STUB(return)
BM_API void barman_disable_sampling(void) BM_OR_STUB(return)

/* With the caller as the PC, or with none. */
BM_API void barman_sample_counters(bm_bool sample_return_address) BM_OR_STUB(return)
/* For a timer's handler, with the address that it interrupted. */
BM_API void barman_sample_counters_with_program_counter(const void* pc) BM_OR_STUB(return)

#if BM_CONFIG_MAX_TASK_INFOS > 0
/* False if the table, or that of names, is full. */
BM_API bm_bool barman_add_task_record(bm_uint64 timestamp, const struct bm_protocol_task_info* task_entry)
    BM_OR_STUB(return true)
/* Call it once barman_ext_get_current_task_id gives the new task. */
BM_API void barman_record_task_switch(enum bm_task_switch_reason reason) BM_OR_STUB(return)
#endif
#if BM_CONFIG_MAX_MMAP_LAYOUTS > 0
BM_API bm_bool barman_add_mmap_record(bm_uint64 timestamp, const struct bm_protocol_mmap_layout* mmap_entry)
    BM_OR_STUB(return true)
#endif

#if defined(__arm__) || defined(__aarch64__)
#define BM_WAIT(instruction) __asm__ volatile("dsb sy\n" #instruction ::: "memory")
#else
#define BM_WAIT(instruction) (void)0
#endif
BM_API void barman_wfi(void) BM_OR_STUB(BM_WAIT(wfi))
BM_API void barman_wfe(void) BM_OR_STUB(BM_WAIT(wfe))
/* Around any other way to sleep. */
BM_API void barman_before_idle(void) BM_OR_STUB(return)
BM_API void barman_after_idle(void) BM_OR_STUB(return)

/* A text lasts until the task's next on that channel; null only ends the last. 198 bytes are kept, or 210
 * on a 32-bit core. */
BM_API void barman_annotate_channel(bm_uint32 channel, bm_uint32 color, const char* string) BM_OR_STUB(return)
BM_API void barman_annotate_marker(bm_uint32 color, const char* text) BM_OR_STUB(return)
BM_API void barman_annotate_name_channel(bm_uint32 channel, bm_uint32 group, const char* name) BM_OR_STUB(return)
BM_API void barman_annotate_name_group(bm_uint32 group, const char* name) BM_OR_STUB(return)

/* Behind the barman_cc_ functions. Each is false if nothing was recorded. */
#define BM_NO_CORE 0xffffffffU
BM_API bm_bool barman_record_custom_counter(bm_uint32 series, bm_uint64 timestamp, bm_uint32 core, bm_uint64 value)
    BM_OR_STUB(return true)
BM_API bm_bool barman_record_custom_counter_now(bm_uint32 series, bm_bool is_per_cpu, bm_uint64 value)
    BM_OR_STUB(return true)

#if BARMAN_DISABLED
#pragma GCC diagnostic pop
#endif
/* clang-format on */

/* The firmware supplies this one. It runs in each sample, and returns false if it has no value. */
#define BM_DECLARE_SAMPLED(number, id) bm_bool barman_cc_##id##_sample_now(bm_uint64* value_out);
#define BM_DECLARE_NOW(number, id, is_per_cpu)                                                                         \
    static inline bm_bool barman_cc_##id##_update_value_now(bm_uint64 value) {                                         \
        return barman_record_custom_counter_now(number, is_per_cpu, value);                                            \
    }
#define BM_DECLARE_GLOBAL(number, id)                                                                                  \
    static inline bm_bool barman_cc_##id##_update_value(bm_uint64 timestamp, bm_uint64 value) {                        \
        return barman_record_custom_counter(number, timestamp, BM_NO_CORE, value);                                     \
    }                                                                                                                  \
    BM_DECLARE_NOW(number, id, false)
#define BM_DECLARE_PER_CPU(number, id)                                                                                 \
    static inline bm_bool barman_cc_##id##_update_value(bm_uint64 timestamp, bm_uint32 core, bm_uint64 value) {        \
        return barman_record_custom_counter(number, timestamp, core, value);                                           \
    }                                                                                                                  \
    BM_DECLARE_NOW(number, id, true)
#define BM_DECLARE_SERIES(number, id, kind, ...) BM_DECLARE_##kind(number, id)
        BM_CONFIG_SERIES(BM_DECLARE_SERIES)

    /* What the firmware supplies. These run with interrupts masked, and what they would record is dropped. */

    /* The same clock on every core. It must never wrap or go back. */
    bm_uint64 barman_ext_get_timestamp(void);
/* With a task table. */
bm_task_id_t barman_ext_get_current_task_id(void);
/* With more than one core. One whose number is not below BM_CONFIG_MAX_CORES records nothing. */
bm_uint32 barman_ext_map_multiprocessor_affinity_to_core_no(bm_uintptr mpidr);
bm_uint32 barman_ext_map_multiprocessor_affinity_to_cluster_no(bm_uintptr mpidr);
/* These have weak defaults. The second takes what the first returned. */
bm_uintptr barman_ext_disable_interrupts_local(void);
void barman_ext_enable_interrupts_local(bm_uintptr previous_state);

/* With BM_CONFIG_USER_SUPPLIED_PMU_DRIVER, for the calling core. barman_ext_init returns how many of the events it
 * took. A counter is a running total, or all ones if it cannot be read. */
bm_uint32 barman_ext_init(bm_uint32 n_event_types, const bm_uint32* event_types);
void barman_ext_start(void);
void barman_ext_stop(void);
bm_uint64 barman_ext_read_counter(bm_uint32 counter_no);
bm_uint32 barman_ext_midr(void);
bm_uintptr barman_ext_mpidr(void);

/* With BM_CONFIG_USER_SUPPLIED_REGISTERS. The size is in bytes. */
bm_uint32 barman_ext_read_register(bm_uintptr address);
void barman_ext_write_register(bm_uintptr address, bm_uint32 size, bm_uint32 value);

/* The two user-supplied stores. Only one core is in them at a time, and `close` undoes an initialisation that failed
 * later. To import the data, write each header and each record to a file as they come, with nothing between. */
bm_bool barman_ext_datastore_initialize(void* datastore_config);
bm_uint8* barman_ext_datastore_get_block(bm_uint32 core, bm_datastore_block_length length); /* null drops it */
void barman_ext_datastore_commit_block(bm_uint32 core, bm_uint8* block);
void barman_ext_datastore_notify_header_updated(bm_uint64 timestamp, const void* header, bm_uintptr length);
void barman_ext_datastore_close(void);

bm_bool barman_ext_streaming_backend_init(void* datastore_config);
/* The channel is what get_bank gave, and `flush` is set for a header. */
void barman_ext_streaming_backend_write_frame(const bm_uint8* data, bm_uintptr length, bm_uint16 channel,
                                              bm_bool flush);
bm_uint32 barman_ext_streaming_backend_get_bank(void);
void barman_ext_streaming_backend_close(void);

#ifdef __cplusplus
}
#endif

#endif
