// vinstr, the older interface: each sample is a fixed array of blocks of 64 32-bit values.

#include "plugins/mali/counter_reader.hpp"

#include <bit>

namespace gharial::mali {
namespace {

class VinstrReader final : public CounterReader {
public:
    VinstrReader(const Host& services, const Tables& tables, const KbaseDevice& device, const ReaderSetup& setup)
        : CounterReader(services), period_ns_(setup.period_ns) {
        std::uint32_t buffer_count = 32;
        int result = create(device, setup, buffer_count);
        while (result == -ENOMEM && buffer_count > 2) {
            result = create(device, setup, buffer_count /= 2);
        }
        file = File(host, checked(result, "set up a vinstr reader"));
        check_version(tables.newest_versions.at("vinstr"));
        checked(control(host, file, sample_size_call, &sample_size_), "read the size of a sample");
        place_blocks(device.properties());
        map_buffer(std::uint64_t{sample_size_} * buffer_count);
    }

    void start() override {
        checked(control(host, file, clear_call, 0), "clear its counters");
        last_end_ = host.now();
        checked(control(host, file, interval_call, period_ns_), "start its counters");
    }

    void pause() override { checked(control(host, file, interval_call, 0), "stop its counters"); }

    void stop() override { checked(control(host, file, dump_call, 0), "take the last sample"); }

    void fetch(Sample& sample) override {
        checked(control(host, file, get_call, &held_), "fetch a sample");
        const Bytes bytes = part_of(buffer, std::uint64_t{held_.index} * sample_size_, sample_size_);
        sample.begin = std::min(last_end_, held_.time);
        sample.end = last_end_ = held_.time;
        for (std::size_t kind = 0; kind < block_kinds; ++kind) {
            sample.blocks[kind].clear();
            for (const unsigned place : places_[kind]) {
                sample.blocks[kind].push_back({.values = part_of(bytes, place * block_size, block_size)});
            }
        }
    }

    void release() override { checked(control(host, file, put_call, &held_), "return a sample"); }

    std::optional<std::uint64_t> value_in(const BlockSample& block, unsigned index) const override {
        const auto value = field_at<std::uint32_t>(block.values, index * sizeof(std::uint32_t));
        // The driver's sums stick at the top.
        return value == UINT32_MAX ? std::nullopt : std::optional<std::uint64_t>(value);
    }

    bool offers(Block /*block*/, unsigned index) const override { return index < block_values; }
    const char* interface() const override { return "vinstr"; }

private:
    static constexpr std::uint32_t setup_call = 0x40148008;
    static constexpr std::uint32_t legacy_setup_call = 0xc0208224;
    static constexpr std::uint32_t version_and_features_call = 0x4008beff;
    static constexpr std::uint32_t version_call = 0x4004beff;
    static constexpr std::uint32_t sample_size_call = 0x8004be01;
    static constexpr std::uint32_t dump_call = 0x4004be10;
    static constexpr std::uint32_t clear_call = 0x4004be11;
    static constexpr std::uint32_t get_call = 0x8010be20;
    static constexpr std::uint32_t put_call = 0x4010be21;
    static constexpr std::uint32_t interval_call = 0x4004be30;
    static constexpr unsigned block_values = 64;
    static constexpr std::uint64_t block_size = block_values * sizeof(std::uint32_t);

    /// Each bit enables four counters.
    static std::uint32_t mask_of(const ReaderSetup& setup, Block block) {
        std::uint32_t mask = 0;
        for (unsigned index = 0; index < block_values; ++index) {
            mask |= setup.wanted[static_cast<std::size_t>(block)][index] ? 1U << (index / 4) : 0;
        }
        return mask;
    }

    int create(const KbaseDevice& device, const ReaderSetup& setup, std::uint32_t buffer_count) const {
        struct {
            LegacyHeader header;
            std::array<std::uint32_t, 5> fields;
            std::int32_t fd;
        } argument{{548},
                   {buffer_count, mask_of(setup, Block::front_end), mask_of(setup, Block::shader),
                    mask_of(setup, Block::tiler), mask_of(setup, Block::memory)},
                   -1};
        if (device.version().dialect != Dialect::legacy) {
            return control(host, device.file(), setup_call, &argument.fields);
        }
        // A legacy driver tells of a failure only by giving no descriptor. Memory is the one cause worth a retry.
        const int result = control(host, device.file(), legacy_setup_call, &argument);
        return result < 0 ? result : argument.fd < 0 ? -ENOMEM : argument.fd;
    }

    void check_version(std::uint64_t newest) const {
        std::array<std::uint32_t, 2> answer{};
        if (control(host, file, version_and_features_call, &answer) < 0) {
            checked(control(host, file, version_call, &answer), "read the version of vinstr");
        }
        if (answer[0] > newest) {
            throw Trouble::too_new("vinstr", std::to_string(answer[0]), std::to_string(newest));
        }
    }

    void place_blocks(const GpuProperties& gpu) {
        auto& [front_end, tiler, memory, shader] = places_;
        const std::uint32_t code = gpu.product_code();
        const bool has_cores_first = code == 0x6956 || code == 0x620 || code == 0x720 || code == 0x750;
        front_end = {has_cores_first ? 7U : 0U};
        tiler = {has_cores_first ? 4U : 1U};
        for (unsigned slice = 0; slice < (has_cores_first ? 1 : gpu.l2_slices); ++slice) {
            memory.push_back(has_cores_first ? 5 : 2 + slice);
        }
        // A hole in the mask takes up a block too.
        for (std::uint64_t cores = gpu.core_mask; cores != 0; cores &= cores - 1) {
            const unsigned core = std::countr_zero(cores);
            if (has_cores_first && core >= 4) {
                throw Trouble("it has a second group of cores, whose place in a sample is not known");
            }
            shader.push_back(has_cores_first ? core : 2 + gpu.l2_slices + core);
        }
        if ((std::max(front_end.back(), shader.back()) + 1) * block_size > sample_size_) {
            throw Trouble("its driver's samples, of " + std::to_string(sample_size_) +
                              " bytes, are too small for its cores",
                          GHARIAL_FAILED);
        }
    }

    std::uint32_t period_ns_;
    std::uint32_t sample_size_ = 0;
    std::array<std::vector<unsigned>, block_kinds> places_;
    std::uint64_t last_end_ = 0;
    struct {
        std::uint64_t time = 0;
        std::uint32_t cause = 0;
        std::uint32_t index = 0;
    } held_;
};

} // namespace

std::unique_ptr<CounterReader> open_vinstr(const Host& host, const Tables& tables, const KbaseDevice& device,
                                           const ReaderSetup& setup) {
    return std::make_unique<VinstrReader>(host, tables, device, setup);
}

} // namespace gharial::mali
