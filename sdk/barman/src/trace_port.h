/* Frames over CoreSight's STM or ITM, which have their control registers in the same places. */
#ifndef BARMAN_TRACE_PORT_H
#define BARMAN_TRACE_PORT_H

#define PORT_ENABLE 0xe00U
#define TRACE_CONTROL 0xe80U
#define TRACE_IS_ON 1U

/* What a debugger has set stays, its trace id included. */
static void enable_trace_unit(uintptr_t registers, uint32_t port, uint32_t more_control) {
    const uint32_t id_field = 0x7fU << 16;
    const uint32_t first_id = 1U << 16;
    write_register(registers + CORESIGHT_LOCK_ACCESS, CORESIGHT_KEY);
    const uint32_t control = read_register(registers + TRACE_CONTROL);
    const uint32_t id = (control & id_field) == 0 ? first_id : 0;
    write_register(registers + TRACE_CONTROL, control | id | more_control | TRACE_IS_ON);
    write_register(registers + PORT_ENABLE, read_register(registers + PORT_ENABLE) | 1U << port % 32);
}

static void store_close(void) {}

#if BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_STM

static bool open_link(const struct store_place* place) {
    const uintptr_t channel_size = 0x100;
    if (place->ports == NULL) {
        return false;
    }
    if (place->config != NULL) {
        enable_trace_unit((uintptr_t)place->config, BM_CONFIG_STM_MIN_CHANNEL_NUMBER, 0);
    }
    stream.port = (uintptr_t)place->ports + BM_CONFIG_STM_MIN_CHANNEL_NUMBER * channel_size;
    return true;
}

/* Both addresses are of the guaranteed kind, which stalls the bus and never drops. */
static bool send_mark(void) {
    const uintptr_t flag = 0x68;
    write_register(stream.port + flag, 0);
    return true;
}

static bool send_data(uint32_t size, uint32_t value) {
    const uintptr_t data = 0x18;
    write_sized(stream.port + data, size, value);
    return true;
}

#else

static bool open_link(const struct store_place* place) {
    const uint32_t sync_and_dwt_packets = BM_IS_M_PROFILE ? 0xc : 0;
    stream.registers = (uintptr_t)place->config;
    stream.port = stream.registers + BM_CONFIG_ITM_MIN_PORT_NUMBER * sizeof(uint32_t);
    if (place->config == NULL) {
        return false;
    }
#if BM_IS_M_PROFILE
    _Static_assert(IS_MAINLINE, "this core has no ITM");
    cpu_enable_trace();
#endif
    enable_trace_unit(stream.registers, BM_CONFIG_ITM_MIN_PORT_NUMBER, sync_and_dwt_packets);
    return true;
}

/* A port that never drains must not hold the firmware up, so it is awaited only once. */
static bool send_data(uint32_t size, uint32_t value) {
    for (uint32_t polls = stream.is_stuck ? 1 : 100000; polls > 0; --polls) {
        if ((read_register(stream.port) & 1) != 0) {
            stream.is_stuck = false;
            write_sized(stream.port, size, value);
            return true;
        }
    }
    stream.is_stuck = true;
    return false;
}

/* A debugger that leaves may turn the unit off. */
static bool send_mark(void) {
    return (read_register(stream.registers + TRACE_CONTROL) & TRACE_IS_ON) != 0 &&
           (read_register(stream.registers + PORT_ENABLE) >> BM_CONFIG_ITM_MIN_PORT_NUMBER & 1) != 0 &&
           send_data(2, 0xffff);
}

#endif

/* A port sends a word's low byte first. */
static bool send_frame(const uint8_t* data, size_t length, bool is_header) {
    bool is_sent = send_mark();
    size_t done = 0;
    for (; is_sent && done + 4 <= length; done += 4) {
        const uint32_t word = *(const stored32*)(const void*)(data + done);
        is_sent = send_data(4, IS_BIG_ENDIAN ? __builtin_bswap32(word) : word);
    }
    for (; is_sent && done < length; ++done) {
        is_sent = send_data(1, data[done]);
    }
    return is_sent && (!is_header || send_mark());
}

#endif
