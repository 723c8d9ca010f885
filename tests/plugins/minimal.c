/* The least that a provider can be. Each macro breaks it in one way. */
#include <gharial/abi/provider.h>

#include <stdlib.h>
#include <unistd.h>

#ifdef UNDEFINED_SYMBOL
int64_t symbol_of_some_host(void);
#define READING symbol_of_some_host()
#else
#define READING 42
#endif

#ifdef NO_ENTRY
#define gharial_entry some_other_entry
#endif

__attribute__((constructor)) static void on_load(void) {
#ifdef HANGS_ON_LOAD
    for (;;) {
        pause();
    }
#endif
#ifdef CRASHES_ON_LOAD
    abort();
#endif
}

static gharial_status describe(void* self, const gharial_host* host) {
    (void)self;
    host->add_events(host, "minimal.c",
                     "<events><category name='Minimal'>"
                     "<event counter='minimal_answer' title='Minimal' name='Answer' class='absolute' default='yes'/>"
                     "</category></events>");
    return GHARIAL_OK;
}

__attribute__((unused)) static gharial_status read_answer(void* self, const gharial_host* host) {
    (void)self;
    const gharial_value value = {.as.integer = READING};
    host->emit(host, GHARIAL_NOW, &value, 1);
    return GHARIAL_OK;
}

const gharial_provider* gharial_entry(void) {
    static const gharial_provider table = {
        /* As if built before the later fields existed. */
        .size = offsetof(gharial_provider, close),
#ifdef FUTURE_ABI
        .abi_version = GHARIAL_ABI_VERSION + 1,
#else
        .abi_version = GHARIAL_ABI_VERSION,
#endif
#ifdef EXCLUSIVE
        .flags = GHARIAL_PROVIDER_EXCLUSIVE,
#endif
#ifdef OWN_RATE
        .default_rate = OWN_RATE,
#endif
        .describe = describe,
#ifndef NO_READ
        .read = read_answer,
#endif
        .close = (void (*)(void*, const gharial_host*))abort,
    };
    return &table;
}
