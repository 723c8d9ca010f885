/* A provider of 100 counters that cost nothing to read. Each read emits all of them BATCHES times. */
#include <gharial/abi/provider.h>

#include <stdio.h>

enum { counter_count = 100 };

static gharial_status describe(void* self, const gharial_host* host) {
    (void)self;
    char xml[counter_count * 128];
    int size = snprintf(xml, sizeof xml, "<events><category name='Memory'>");
    for (int index = 0; index < counter_count; ++index) {
        size += snprintf(xml + size, sizeof xml - size,
                         "<event counter='in_memory_%d' title='Memory' name='%d' class='absolute'/>", index, index);
    }
    snprintf(xml + size, sizeof xml - size, "</category></events>");
    host->add_events(host, "from_memory.c", xml);
    return GHARIAL_OK;
}

static gharial_status read_all(void* self, const gharial_host* host) {
    (void)self;
    gharial_value values[counter_count];
    const uint64_t level = host->now(host) / 1000 % 100000;
    for (uint32_t index = 0; index < counter_count; ++index) {
        values[index] = (gharial_value){.counter = index, .as.integer = (int64_t)(level + index)};
    }
    for (int batch = 0; batch < BATCHES; ++batch) {
        host->emit(host, GHARIAL_NOW, values, counter_count);
    }
    return GHARIAL_OK;
}

const gharial_provider* gharial_entry(void) {
    static const gharial_provider table = {
        .size = sizeof table,
        .abi_version = GHARIAL_ABI_VERSION,
        .describe = describe,
        .read = read_all,
    };
    return &table;
}
