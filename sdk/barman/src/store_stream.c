/* The stores that send each record as a frame: STM, ITM, and the firmware's own link. Frames are sent under the lock,
 * so one channel serves all cores. */

struct store_place {
    void* config; /* the control registers, or what the firmware's link takes */
    void* ports;
};

static struct {
    uint64_t header[HEADER_SIZE / 8];
    uintptr_t registers;
    uintptr_t port;
    uint32_t since_header;
    bool is_stuck;
} stream; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): the API has no handle */

#if BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_STREAMING_USER_SUPPLIED

static bool open_link(const struct store_place* place) {
    return barman_ext_streaming_backend_init(place->config);
}

static void store_close(void) {
    barman_ext_streaming_backend_close();
}

static bool send_frame(const uint8_t* data, size_t length, bool is_header) {
    barman_ext_streaming_backend_write_frame(data, length, (uint16_t)barman_ext_streaming_backend_get_bank(),
                                             is_header);
    return true;
}

#else
#include "trace_port.h"
#endif

static uint8_t* store_open(const struct store_place* place) {
    return open_link(place) ? (uint8_t*)stream.header : NULL;
}

static void store_header(uint8_t* header) {
    stream.since_header = send_frame(header, HEADER_SIZE, true) ? 0 : BM_CONFIG_RECORDS_PER_HEADER_SENT;
}

/* The header is repeated for a receiver that starts late. */
static bool store_record(uint8_t* header, uint32_t core, const stored32* record, size_t length) {
    (void)core;
    if (stream.since_header >= BM_CONFIG_RECORDS_PER_HEADER_SENT) {
        store_header(header);
    }
    ++stream.since_header;
    return send_frame((const uint8_t*)record, length, false);
}
