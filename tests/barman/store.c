/* Each store, as firmware would set it up. QEMU has neither STM nor ITM, so their registers are simulated: the dump is
 * then a log of the writes, which barman_support.py judges and turns into what the hardware would send. */
#include "board.h"

#ifndef BUFFER_SIZE
#define BUFFER_SIZE 0x100000
#endif
#define STM_REGISTERS 0x20100000U
#define STM_PORTS 0x28000000U
#define ITM_REGISTERS 0xe0000000U
#define DWT_CYCCNT 0xe0001004U

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): the callbacks have no handle */
static _Alignas(8) uint8_t output[BUFFER_SIZE];
static size_t output_size;
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

static __attribute__((unused)) uint8_t* extend_output(const void* data, size_t size) {
    volatile uint8_t* room = output + output_size;
    CHECK(size <= sizeof output - output_size);
    for (size_t i = 0; data != NULL && i < size; ++i) {
        room[i] = ((const uint8_t*)data)[i];
    }
    output_size += size;
    return (uint8_t*)room;
}

#if BM_CONFIG_MAX_TASK_INFOS > 0
#define TASKS task_count, tasks,
#else
#define TASKS
#endif
#if BM_CONFIG_MAX_MMAP_LAYOUTS > 0
#define COMMON NULL, board_clock(), TASKS 0, NULL, TICK_RATE
#else
#define COMMON NULL, board_clock(), TASKS TICK_RATE
#endif

bool store_start(uint32_t task_count, const struct bm_protocol_task_info* tasks) {
    (void)task_count;
    (void)tasks;
#if BM_HAS_RAM_STORE
    /* Out of line, and with guards that must stay as they are. */
    output_size = sizeof output;
    return !barman_initialize(output, 100, COMMON) && barman_initialize(output + 3, sizeof output - 16, COMMON);
#elif BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_STM
    return barman_initialize_with_stm_interface((void*)STM_REGISTERS, (void*)STM_PORTS, COMMON);
#elif BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_ITM && BM_IS_M_PROFILE
    return barman_initialize_with_itm_interface(COMMON);
#elif BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_ITM
    return barman_initialize_with_itm_interface((void*)ITM_REGISTERS, COMMON);
#else
    return !barman_initialize_with_user_supplied(NULL, COMMON) && barman_initialize_with_user_supplied(output, COMMON);
#endif
}

void store_dump(void) {
    for (size_t i = 0; BM_HAS_RAM_STORE && i < 8; ++i) {
        CHECK(output[i] == 0 && output[sizeof output - 1 - i] == 0);
    }
    host_write_file("dump.bin", output, output_size);
}

bm_bool barman_ext_datastore_initialize(void* datastore_config) {
    return datastore_config == output;
}

bm_uint8* barman_ext_datastore_get_block(bm_uint32 core, bm_datastore_block_length length) {
    CHECK(core == board_core());
    return extend_output(NULL, length);
}

void barman_ext_datastore_commit_block(bm_uint32 core, bm_uint8* block) {
    CHECK(core == board_core() && block < output + output_size);
}

void barman_ext_datastore_notify_header_updated(bm_uint64 timestamp, const void* header, bm_uintptr length) {
    CHECK(timestamp <= barman_ext_get_timestamp());
    extend_output(header, length);
}

void barman_ext_datastore_close(void) {}

bm_bool barman_ext_streaming_backend_init(void* datastore_config) {
    return datastore_config == output;
}

bm_uint32 barman_ext_streaming_backend_get_bank(void) {
    return 7;
}

void barman_ext_streaming_backend_write_frame(const bm_uint8* data, bm_uintptr length, bm_uint16 channel,
                                              bm_bool flush) {
    CHECK(channel == 7 && flush == (length > 256 - 2 * sizeof(void*)));
    extend_output(data, length);
}

void barman_ext_streaming_backend_close(void) {}

#if BM_CONFIG_USER_SUPPLIED_REGISTERS

static struct {
    uintptr_t addresses[8];
    uint32_t values[8];
    uint32_t polls;
    bool has_room;
} simulated; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): the callbacks have no handle */

static uint32_t* simulated_register(uintptr_t address) {
    size_t i = 0;
    while (simulated.addresses[i] != 0 && simulated.addresses[i] != address) {
        CHECK(++i < 8);
    }
    simulated.addresses[i] = address;
    return &simulated.values[i];
}

static void log_write(uintptr_t address, uint32_t size, uint32_t value) {
    uint32_t* entry = (uint32_t*)(void*)extend_output(NULL, 12);
    entry[0] = (uint32_t)address;
    entry[1] = size;
    entry[2] = value;
}

static bool is_itm_port(uintptr_t address) {
    return address - ITM_REGISTERS < 32 * sizeof(uint32_t);
}

bm_uint32 barman_ext_read_register(bm_uintptr address) {
    const uint32_t cycles_in_a_tick = 10000; /* so that the counter wraps every 17 ms */
    if (is_itm_port(address)) {
#ifndef PORT_IS_STUCK
        simulated.has_room = simulated.has_room || (++simulated.polls & 3) != 0;
#endif
        return simulated.has_room;
    }
    if (address == DWT_CYCCNT) {
        return (uint32_t)barman_ext_get_timestamp() * cycles_in_a_tick;
    }
    return address >> 8 == 0xe000ed && address != 0xe000edfc ? *(volatile uint32_t*)address
                                                             : *simulated_register(address);
}

void barman_ext_write_register(bm_uintptr address, bm_uint32 size, bm_uint32 value) {
    if (is_itm_port(address)) {
        CHECK(simulated.has_room);
        simulated.has_room = false;
    } else if (address >> 24 != STM_PORTS >> 24) {
        *simulated_register(address) = value;
    }
    log_write(address, size, value);
}

/* An entry of size 0 is a moment at which the DWT could sample. */
void store_note_tick(const void* pc) {
    log_write(0, 0, (uint32_t)(uintptr_t)pc);
}

#else

void store_note_tick(const void* pc) {
    (void)pc;
}

#endif
