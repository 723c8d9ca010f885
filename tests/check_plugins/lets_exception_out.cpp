#include <gharial/abi.h>

const gharial_provider* gharial_entry() {
    static constexpr auto throws = [](void* /*self*/, const gharial_host* /*host*/) -> gharial_status { throw 1; };
    static constexpr gharial_provider table{
        .size = sizeof table, .abi_version = GHARIAL_ABI_VERSION, .describe = throws, .read = throws};
    return &table;
}
