// mali-rounds PROVIDER.so ROOT COUNTER ROUNDS: opens and closes one instance of the provider again and again, while
// each step of the driver in turn runs out of memory. Prints a line for each round: the status, the values that it
// gave, what the driver and the process still hold, and the reason.

#include "tests/mali/driver.hpp"

#include <gharial/abi.h>

#include <dlfcn.h>
#include <fcntl.h>

#include <cstdlib>
#include <cstring>
#include <string_view>

namespace gharial::simulated {
namespace {

struct Stage {
    Kbase driver;
    std::string root;
    std::string reason;
    unsigned values = 0;
};

Stage& stage_of(const gharial_host* host) {
    return *static_cast<Stage*>(host->host_data);
}

template <auto call, typename... Arguments>
auto to_driver(const gharial_host* host, Arguments... arguments) {
    return (stage_of(host).driver.*call)(arguments...);
}

const void* extension_of(const gharial_host* /*host*/, const char* id) {
    static const gharial_host_system system{
        .size = sizeof system,
        .open = [](const gharial_host* host, const char* path,
                   std::int32_t flags) { return stage_of(host).driver.open(stage_of(host).root + path, flags); },
        .close = to_driver<&Kbase::close>,
        .read = to_driver<&Kbase::read>,
        .ioctl = to_driver<&Kbase::ioctl>,
        .map = to_driver<&Kbase::map>,
        .unmap = to_driver<&Kbase::unmap>};
    static const gharial_host_names names{sizeof names,
                                          [](const gharial_host*, std::uint32_t, std::uint32_t, const char*) {}};
    static const gharial_host_options options{sizeof options, [](const gharial_host* /*host*/, const char* name) {
                                                  return std::strcmp(name, "interface") == 0 ? "auto" : "";
                                              }};
    const std::map<std::string_view, const void*> tables{
        {GHARIAL_EXT_SYSTEM, &system}, {GHARIAL_EXT_NAMES, &names}, {GHARIAL_EXT_OPTIONS, &options}};
    return tables.contains(id) ? tables.at(id) : nullptr;
}

gharial_host host_for(Stage& stage) {
    const auto ignore = [](const gharial_host*, const char*, const char*) {};
    return {.size = sizeof(gharial_host),
            .abi_version = GHARIAL_ABI_VERSION,
            .host_data = &stage,
            .root = stage.root.c_str(),
            .get_extension = extension_of,
            .now = [](const gharial_host*) { return std::uint64_t{1}; },
            .log = [](const gharial_host*, std::uint32_t, const char*) {},
            .set_reason = [](const gharial_host* host, const char* reason) { stage_of(host).reason = reason; },
            .add_events = ignore,
            .withdraw_counter = ignore,
            .emit = [](const gharial_host* host, std::uint64_t /*time*/, const gharial_value* /*values*/,
                       std::uint32_t count) { stage_of(host).values += count; }};
}

int open_descriptors() {
    int count = 0;
    for (int fd = 0; fd < 256; ++fd) {
        count += ::fcntl(fd, F_GETFD) >= 0 ? 1 : 0;
    }
    return count;
}

void run_rounds(const gharial_provider& provider, const char* root, const char* name, int rounds) {
    Stage stage{.root = root};
    const gharial_host host = host_for(stage);
    const auto& window = *static_cast<const gharial_provider_window*>(provider.get_extension(GHARIAL_EXT_WINDOW));
    const Gpu gpu(stage.root + "/dev/mali0");
    void* self = provider.create(&host);
    provider.probe(self, &host);
    provider.describe(self, &host);

    const std::string steps[] = {"open", "flags", "properties", "setup", "map", "nothing"};
    for (int round = 0; round < rounds; ++round) {
        std::remove(gpu.path.c_str());
        std::string settings = "fail_" + steps[round % std::size(steps)] + " " + std::to_string(ENOMEM);
        for (const auto& [key, value] : gpu.settings) {
            settings += "\n" + key + " " + std::to_string(value);
        }
        gpu.append("", settings);
        stage.reason.clear();
        stage.values = 0;

        gharial_counter counter{.size = sizeof counter, .name = name};
        gharial_counter* const counters[] = {&counter};
        gharial_request request{.size = sizeof request, .rate = 1, .counters = counters, .counter_count = 1};
        const gharial_status status = provider.open(self, &host, &request);
        if (status == GHARIAL_OK) {
            window.start(self, &host);
            window.stop(self, &host);
            provider.read(self, &host);
            provider.close(self, &host);
        }
        std::printf("%d %u %zu %d %s\n", status, stage.values, stage.driver.still_held(), open_descriptors(),
                    stage.reason.c_str());
    }
    provider.destroy(self, &host);
}

} // namespace
} // namespace gharial::simulated

int main(int argc, char** argv) {
    void* library = argc == 5 ? ::dlopen(argv[1], RTLD_NOW) : nullptr;
    if (library == nullptr) {
        std::fputs("usage: mali-rounds PROVIDER.so ROOT COUNTER ROUNDS\n", stderr);
        return EXIT_FAILURE;
    }
    const auto entry = reinterpret_cast<decltype(&gharial_entry)>(::dlsym(library, "gharial_entry"));
    gharial::simulated::run_rounds(*entry(), argv[2], argv[3], std::atoi(argv[4]));
    return EXIT_SUCCESS;
}
