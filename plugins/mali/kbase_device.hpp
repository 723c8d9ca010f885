#pragma once

#include "plugins/mali/kbase_calls.hpp"
#include "plugins/mali/tables.hpp"

namespace gharial::mali {

/// Which set of calls the driver has: those from before r21, or those for job-manager or command-stream GPUs.
enum class Dialect { legacy, jm, csf };

struct DriverVersion {
    Dialect dialect = Dialect::legacy;
    unsigned major_number = 0;
    unsigned minor_number = 0;

    /// Whether it has what came with JM 11.`jm_minor` and CSF 1.`csf_minor`.
    bool is_at_least(unsigned jm_minor, unsigned csf_minor) const;
    std::string dialect_name() const;
    std::string number() const;
};

struct GpuProperties {
    std::uint64_t raw_id = 0;
    std::uint64_t core_mask = 0; ///< may have holes
    unsigned l2_slices = 0;
    unsigned bus_width_bits = 0;

    std::uint32_t product_code() const;
};

/// An open /dev/maliN that has been through the driver's handshake.
class KbaseDevice {
public:
    /// Throws Trouble.
    KbaseDevice(const Host& host, const Tables& tables, File file);

    const File& file() const { return file_; }
    const DriverVersion& version() const { return version_; }
    const GpuProperties& properties() const { return properties_; }

private:
    void agree_version(const Tables& tables);
    void become_monitor();
    void read_properties();
    void read_legacy_properties();

    const Host& host_;
    File file_;
    DriverVersion version_;
    GpuProperties properties_;
};

/// What each legacy call's argument opens with. The driver puts its result in place of the function.
struct alignas(8) LegacyHeader {
    std::uint32_t function = 0;
    std::uint32_t padding = 0;
};

} // namespace gharial::mali
