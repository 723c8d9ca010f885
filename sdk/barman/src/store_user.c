/* The store whose blocks the firmware supplies. */

struct store_place {
    void* config;
};

static uint8_t* store_open(const struct store_place* place) {
    static uint64_t header[HEADER_SIZE / 8];
    return barman_ext_datastore_initialize(place->config) ? (uint8_t*)header : NULL;
}

static void store_close(void) {
    barman_ext_datastore_close();
}

static void store_header(uint8_t* header) {
    barman_ext_datastore_notify_header_updated(*field64(header, LAST_TIME_AT), header, HEADER_SIZE);
}

static bool store_record(uint8_t* header, uint32_t core, const stored32* record, size_t length) {
    (void)header;
    uint8_t* block = barman_ext_datastore_get_block(core, length);
    if (block != NULL) {
        copy_bytes(block, (const void*)record, length);
        barman_ext_datastore_commit_block(core, block);
    }
    return block != NULL;
}
