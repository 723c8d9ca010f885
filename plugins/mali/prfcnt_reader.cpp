// kinstr_prfcnt, the newer interface: lists of items describe the blocks, the request and each sample. Items may
// grow, so the driver says how large they are.

#include "plugins/mali/counter_reader.hpp"

#include <bit>

namespace gharial::mali {
namespace {

class PrfcntReader final : public CounterReader {
public:
    PrfcntReader(const Host& services, const Tables& tables, const KbaseDevice& device, const ReaderSetup& setup)
        : CounterReader(services), has_block_states_(device.version().is_at_least(41, 23)) {
        read_offer(device, tables.newest_versions.at("prfcnt"));
        const std::vector<RequestItem> request = request_for(setup);
        struct {
            std::uint32_t count_then_item_size;
            std::uint32_t item_size_then_buffer_size;
            std::uint64_t list;
        } argument{static_cast<std::uint32_t>(request.size()), sizeof(RequestItem), address_of(request.data())};
        file = File(host, checked(control(host, device.file(), setup_call, &argument), "set up a prfcnt reader"));
        item_size_ = checked_item_size(argument.count_then_item_size);
        map_buffer(argument.item_size_then_buffer_size);
    }

    void start() override {
        last_end_ = host.now();
        command(1, "start its counters");
    }

    void stop() override { command(2, "stop its counters"); }

    void fetch(Sample& sample) override {
        checked(control(host, file, get_call, &held_), "fetch a sample");
        for (std::vector<BlockSample>& blocks : sample.blocks) {
            blocks.clear();
        }
        for (std::uint64_t offset = held_.offset;; offset += item_size_) {
            const Bytes item = part_of(buffer, offset, item_size_);
            const auto type = field_at<std::uint16_t>(item, 0);
            if (type == 0) {
                return;
            }
            if (type == sample_item) {
                const auto flags = field_at<std::uint32_t>(item, 40);
                // A sample in error may have no times.
                const auto end = field_at<std::uint64_t>(item, 16);
                sample.end = last_end_ = end != 0 ? end : last_end_;
                sample.begin = std::min(field_at<std::uint64_t>(item, 8), sample.end);
                sample.is_late = (flags & 1U) != 0;
                sample.has_error = (flags & (1U << 30U)) != 0;
            } else if (type == block_item) {
                add_block(item, sample);
            }
        }
    }

    void release() override { checked(control(host, file, put_call, &held_), "return a sample"); }

    std::optional<std::uint64_t> value_in(const BlockSample& block, unsigned index) const override {
        return field_at<std::uint64_t>(block.values, index * sizeof(std::uint64_t));
    }

    bool offers(Block block, unsigned index) const override {
        return index < value_counts_[static_cast<std::size_t>(block)];
    }

    const char* interface() const override { return "kinstr_prfcnt"; }

private:
    static constexpr std::uint32_t offer_call = 0xc0108038;
    static constexpr std::uint32_t setup_call = 0xc0108039;
    static constexpr std::uint32_t command_call = 0x4010bf00;
    static constexpr std::uint32_t get_call = 0x8010bf01;
    static constexpr std::uint32_t put_call = 0x4010bf10;
    enum : std::uint16_t {
        offered_block_item = 0,
        offered_request_item = 1,
        mode_item = 0x1000,
        enable_item = 0x1001,
        sample_item = 0x2000,
        block_item = 0x2002
    };

    struct RequestItem {
        std::uint16_t type = 0;
        std::uint16_t version = 0;
        std::uint32_t padding = 0;
        std::array<std::uint8_t, 8> small{};  ///< the mode; or the block's type and set
        std::array<std::uint64_t, 2> large{}; ///< the period; or the mask
    };

    static std::uint32_t checked_item_size(std::uint32_t size) {
        if (size < sizeof(RequestItem) || size > 4096) {
            throw Trouble("its driver's list items have " + std::to_string(size) + " bytes", GHARIAL_FAILED);
        }
        return size;
    }

    void read_offer(const KbaseDevice& device, std::uint64_t newest) {
        struct {
            std::uint32_t item_size = 0;
            std::uint32_t count = 0;
            std::uint64_t list = 0;
        } argument;
        checked(control(host, device.file(), offer_call, &argument), "list its counter blocks");
        const std::size_t size = checked_item_size(argument.item_size);
        argument.count = std::min<std::uint32_t>(argument.count, 4096);
        std::vector<std::byte> list(size * argument.count);
        argument.list = address_of(list.data());
        checked(control(host, device.file(), offer_call, &argument), "list its counter blocks");

        for (std::size_t offset = 0; offset < list.size(); offset += size) {
            const Bytes item = part_of(list, offset, size);
            const auto type = field_at<std::uint16_t>(item, 0);
            // The oldest version in which the driver gives or takes this item.
            unsigned version = type <= offered_request_item ? field_at<std::uint16_t>(item, 2) : 0;
            constexpr unsigned last_kind_used = 1;
            if (type == offered_request_item && field_at<std::uint16_t>(item, 8) <= last_kind_used) {
                version = std::max<unsigned>(version, std::countr_zero(field_at<std::uint32_t>(item, 12)));
            }
            if (version > newest) {
                throw Trouble::too_new("prfcnt", std::to_string(version), std::to_string(newest));
            }
            const auto kind = field_at<std::uint8_t>(item, 8);
            if (type == offered_block_item && kind < block_kinds && field_at<std::uint8_t>(item, 9) == 0) {
                // The list's end looks like a front end with no values.
                value_counts_[kind] = std::max<unsigned>(value_counts_[kind], field_at<std::uint16_t>(item, 14));
            }
        }
        if (value_counts_.front() == 0) {
            throw Trouble("its driver does not offer the primary set of counters; build it without "
                          "CONFIG_MALI_PRFCNT_SET_SECONDARY or _TERTIARY");
        }
    }

    std::vector<RequestItem> request_for(const ReaderSetup& setup) const {
        constexpr std::uint8_t periodic = 1;
        std::vector<RequestItem> request{{.type = mode_item, .small = {periodic}, .large = {setup.period_ns}}};
        for (std::size_t kind = 0; kind < block_kinds; ++kind) {
            RequestItem item{.type = enable_item, .small = {static_cast<std::uint8_t>(kind)}};
            for (unsigned index = 0; index < std::min(value_counts_[kind], most_block_values); ++index) {
                item.large[index / 64] |= setup.wanted[kind][index] ? std::uint64_t{1} << (index % 64) : 0;
            }
            if ((item.large[0] | item.large[1]) != 0) {
                request.push_back(item);
            }
        }
        request.emplace_back();
        return request;
    }

    void command(std::uint16_t code, const char* step) {
        struct {
            std::uint16_t code;
            std::array<std::uint16_t, 3> padding;
            std::uint64_t user_data;
        } argument{code, {}, 0};
        checked(control(host, file, command_call, &argument), step);
    }

    /// A block's own index is not used: some drivers count the cores, and others give their bits in the mask.
    void add_block(Bytes item, Sample& sample) const {
        const auto kind = field_at<std::uint8_t>(item, 8);
        if (kind >= block_kinds || field_at<std::uint8_t>(item, 10) != 0) {
            return;
        }
        // Each pair of bits tells of two opposite states, and a block may have been in both during one sample.
        enum : unsigned { power = 0, availability = 2, protection = 4 };
        const std::uint32_t states = has_block_states_ ? field_at<std::uint32_t>(item, 12) : 0;
        const auto was_always_second = [states](unsigned pair) { return ((states >> pair) & 3U) == 2; };
        BlockSample block{
            .values = part_of(buffer, field_at<std::uint32_t>(item, 16), value_counts_[kind] * sizeof(std::uint64_t))};
        if (was_always_second(availability) || was_always_second(protection)) {
            block.state = BlockSample::State::hidden;
        } else if (was_always_second(power)) {
            block.state = BlockSample::State::off;
        }
        sample.blocks[kind].push_back(block);
    }

    bool has_block_states_;
    std::array<unsigned, block_kinds> value_counts_{};
    std::uint32_t item_size_ = 0;
    std::uint64_t last_end_ = 0;
    struct {
        std::uint64_t sequence = 0;
        std::uint64_t offset = 0;
    } held_;
};

} // namespace

std::unique_ptr<CounterReader> open_prfcnt(const Host& host, const Tables& tables, const KbaseDevice& device,
                                           const ReaderSetup& setup) {
    return std::make_unique<PrfcntReader>(host, tables, device, setup);
}

} // namespace gharial::mali
