#include "plugins/mali/counter_reader.hpp"

#include <poll.h>
#include <sys/mman.h>

namespace gharial::mali {

CounterReader::~CounterReader() {
    if (!buffer.empty()) {
        // Not through the wrapper, which may throw.
        const gharial_host* table = host.table();
        static_cast<const gharial_host_system*>(table->get_extension(table, GHARIAL_EXT_SYSTEM))
            ->unmap(table, const_cast<std::byte*>(buffer.data()), buffer.size());
    }
}

void CounterReader::map_buffer(std::uint64_t size) {
    void* address = nullptr;
    checked(host.system(&gharial_host_system::map, file.fd(), 0, size, PROT_READ, &address), "map its samples");
    buffer = {static_cast<const std::byte*>(address), static_cast<std::size_t>(size)};
}

bool CounterReader::has_sample() const {
    pollfd wanted{file.fd(), POLLIN, 0};
    if (::poll(&wanted, 1, 0) > 0 && (wanted.revents & POLLIN) == 0) {
        throw Trouble("its driver hung up", GHARIAL_FAILED);
    }
    return (wanted.revents & POLLIN) != 0;
}

std::unique_ptr<CounterReader> open_reader(const Host& host, const Tables& tables, const KbaseDevice& device,
                                           const ReaderSetup& setup) {
    if (const std::string_view chosen = host.option("interface"); chosen != "auto") {
        return chosen == "vinstr" ? open_vinstr(host, tables, device, setup) : open_prfcnt(host, tables, device, setup);
    }
    constexpr std::uint32_t first_with_wide_blocks = 0xb000;
    const bool has_prfcnt = device.version().is_at_least(34, 10);
    if (!device.version().is_at_least(40, 21) && device.properties().product_code() < first_with_wide_blocks) {
        try {
            return open_vinstr(host, tables, device, setup);
        } catch (const Trouble& trouble) {
            // Vendors remove the older interface earlier than Arm did.
            if (!has_prfcnt || (trouble.error() != ENOTTY && trouble.error() != EINVAL)) {
                throw;
            }
            host.debug(std::string("vinstr is absent, so kinstr_prfcnt is used: ") + trouble.what());
        }
    }
    if (!has_prfcnt) {
        throw Trouble("its driver, version " + device.version().number() + ", is too old for this GPU's counters");
    }
    return open_prfcnt(host, tables, device, setup);
}

} // namespace gharial::mali
