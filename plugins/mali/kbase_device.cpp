#include "plugins/mali/kbase_device.hpp"

#include <array>

namespace gharial::mali {
namespace {

constexpr std::uint32_t legacy_version_call = 0xc0108000;
constexpr std::uint32_t legacy_flags_call = 0xc0108212;
constexpr std::uint32_t legacy_properties_call = 0xc218820e;
constexpr std::uint32_t jm_version_call = 0xc0048000;
constexpr std::uint32_t csf_version_call = 0xc0048034;
constexpr std::uint32_t flags_call = 0x40048001;
constexpr std::uint32_t properties_call = 0x40108003;
constexpr unsigned most_core_groups = 16;

struct VersionArgument {
    std::uint16_t major_number = 0;
    std::uint16_t minor_number = 0;
};

unsigned bus_width_in(std::uint64_t l2_features) {
    const unsigned log2 = (l2_features >> 24U) & 0xffU;
    return log2 < 16 ? 1U << log2 : 0;
}

GpuProperties parse_properties(Bytes bytes) {
    enum : std::uint32_t { l2_slices = 15, l2_features = 29, raw_id = 55, group_count = 62, first_group = 64 };
    std::map<std::uint32_t, std::uint64_t> values;
    // Unlike the calls' arguments, these are little-endian on every machine.
    const auto take = [&bytes](std::size_t size) {
        const Bytes field = part_of(bytes, 0, size);
        bytes = bytes.subspan(size);
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < size; ++i) {
            value |= std::to_integer<std::uint64_t>(field[i]) << (8 * i);
        }
        return value;
    };
    while (!bytes.empty()) {
        const auto key = static_cast<std::uint32_t>(take(4));
        values[key >> 2U] = take(std::size_t{1} << (key & 3U));
    }
    GpuProperties properties{.raw_id = values[raw_id],
                             .l2_slices = static_cast<std::uint8_t>(values[l2_slices]),
                             .bus_width_bits = bus_width_in(values[l2_features])};
    for (unsigned group = 0; group < most_core_groups && group < values[group_count]; ++group) {
        properties.core_mask |= values[first_group + group];
    }
    return properties;
}

} // namespace

bool DriverVersion::is_at_least(unsigned jm_minor, unsigned csf_minor) const {
    const std::pair wanted = dialect == Dialect::csf ? std::pair(1U, csf_minor) : std::pair(11U, jm_minor);
    return dialect != Dialect::legacy &&
           (major_number > wanted.first || (major_number == wanted.first && minor_number >= wanted.second));
}

std::string DriverVersion::dialect_name() const {
    return dialect == Dialect::legacy ? "legacy" : dialect == Dialect::jm ? "jm" : "csf";
}

std::string DriverVersion::number() const {
    return std::to_string(major_number) + "." + std::to_string(minor_number);
}

std::uint32_t GpuProperties::product_code() const {
    const std::uint32_t upper = (raw_id >> 16U) & 0xffffU;
    if (upper >> 12U == 0xf) {
        return static_cast<std::uint32_t>((raw_id >> 56U) << 12U | ((raw_id >> 32U) & 0xffU));
    }
    const bool is_midgard = upper == 0x6956 || upper < 0x1000;
    return is_midgard ? upper : upper & 0xf00fU;
}

KbaseDevice::KbaseDevice(const Host& host, const Tables& tables, File file) : host_(host), file_(std::move(file)) {
    checked(file_.fd(), "open it");
    agree_version(tables);
    become_monitor();
    if (version_.dialect == Dialect::legacy) {
        read_legacy_properties();
    } else {
        read_properties();
    }
    if (properties_.core_mask == 0 || properties_.l2_slices == 0 || properties_.bus_width_bits == 0) {
        throw Trouble("its driver reports no shader cores, L2 slices or bus width", GHARIAL_FAILED);
    }
}

/// A driver refuses the other dialects' calls, so only the refusal of all three is worth a word.
void KbaseDevice::agree_version(const Tables& tables) {
    struct {
        LegacyHeader header;
        VersionArgument version;
        std::uint32_t padding = 0;
    } legacy;
    VersionArgument jm;
    VersionArgument csf;
    if (control(host_, file_, legacy_version_call, &legacy) >= 0 && legacy.version.major_number != 0) {
        version_ = {Dialect::legacy, legacy.version.major_number, legacy.version.minor_number};
    } else if (control(host_, file_, jm_version_call, &jm) >= 0 && jm.major_number != 0) {
        version_ = {Dialect::jm, jm.major_number, jm.minor_number};
    } else if (control(host_, file_, csf_version_call, &csf) >= 0 && csf.major_number != 0) {
        version_ = {Dialect::csf, csf.major_number, csf.minor_number};
    } else {
        throw Trouble("it answers none of the version calls of Arm's kbase driver");
    }

    if (const std::uint64_t newest = tables.newest_versions.at(version_.dialect_name());
        version_.major_number > newest) {
        throw Trouble::too_new(version_.dialect_name(), version_.number(), std::to_string(newest) + ".x");
    }
    if (version_.dialect == Dialect::legacy &&
        (version_.major_number < 10 || (version_.major_number == 10 && version_.minor_number < 2))) {
        throw Trouble("its driver has version " + version_.number() + " of the legacy interface; counters need 10.2");
    }
}

void KbaseDevice::become_monitor() {
    struct {
        LegacyHeader header{530};
        std::uint32_t flags = 2; // watches, and submits no jobs
        std::uint32_t padding = 0;
    } argument;
    const bool is_legacy = version_.dialect == Dialect::legacy;
    const int result = is_legacy ? control(host_, file_, legacy_flags_call, &argument)
                                 : control(host_, file_, flags_call, &argument.flags);
    // Some drivers refuse this, and give their counters anyway.
    if (result != -EPERM && result != -EINVAL && (!is_legacy || result != -EFAULT)) {
        checked(result, "create a context");
    }
}

void KbaseDevice::read_properties() {
    struct {
        std::uint64_t buffer = 0;
        std::uint32_t size = 0;
        std::uint32_t flags = 0;
    } argument;
    std::vector<std::byte> buffer(checked(control(host_, file_, properties_call, &argument), "read its properties"));
    argument.buffer = address_of(buffer.data());
    argument.size = static_cast<std::uint32_t>(buffer.size());
    const int size = checked(control(host_, file_, properties_call, &argument), "read its properties");
    properties_ = parse_properties(part_of(buffer, 0, size));
}

void KbaseDevice::read_legacy_properties() {
    enum : std::size_t { l2_slices = 58, l2_features = 136, raw_id = 240, group_count = 264, first_group = 280 };
    constexpr std::size_t group_size = 16;
    struct {
        LegacyHeader header{526};
        std::array<std::byte, 528> body{};
    } argument;
    checked(control(host_, file_, legacy_properties_call, &argument), "read its properties");
    const Bytes bytes = std::as_bytes(std::span(&argument, 1));
    properties_ = {.raw_id = field_at<std::uint32_t>(bytes, raw_id),
                   .l2_slices = field_at<std::uint8_t>(bytes, l2_slices),
                   .bus_width_bits = bus_width_in(field_at<std::uint32_t>(bytes, l2_features))};
    for (unsigned group = 0; group < most_core_groups && group < field_at<std::uint32_t>(bytes, group_count); ++group) {
        properties_.core_mask |= field_at<std::uint64_t>(bytes, first_group + group * group_size);
    }
}

} // namespace gharial::mali
