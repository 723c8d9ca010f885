// The two kinds of reader descriptor, and how each lays out a sample.

#include "tests/mali/sampler.hpp"

#include <linux/ioctl.h>

#include <bit>
#include <cerrno>
#include <cstring>

namespace gharial::simulated {
namespace {

struct BufferTicket {
    std::uint64_t timestamp;
    std::uint32_t event;
    std::uint32_t buffer;
};

class Vinstr final : public Sampler {
public:
    Vinstr(const Gpu& device, const Enables& wanted, unsigned buffers)
        : Sampler(device, "vinstr", wanted, buffers), times_(buffers),
          size_(256 * (gpu["cores_first"] != 0 ? 8 : 2 + gpu["slices"] + std::bit_width(gpu["cores"]))) {
        memory.resize(std::size_t{size_} * buffers);
    }

    int ioctl(std::uint32_t request, std::uintptr_t argument) override {
        auto* word = reinterpret_cast<std::uint32_t*>(argument);
        auto* ticket = reinterpret_cast<BufferTicket*>(argument);
        switch (request) {
        case _IOW(0xbe, 0xff, std::uint64_t):
            if (gpu["dialect"] == 0) {
                return -EINVAL;
            }
            word[1] = 0;
            [[fallthrough]];
        case _IOW(0xbe, 0xff, std::uint32_t): *word = gpu["vinstr_version"]; return 0;
        case _IOR(0xbe, 0x01, std::uint32_t): *word = size_; return 0;
        case _IOW(0xbe, 0x10, std::uint32_t): return take();
        case _IOW(0xbe, 0x11, std::uint32_t): return gpu.failure("start");
        case _IOW(0xbe, 0x30, std::uint32_t): argument != 0 ? run(argument) : halt(); return 0;
        case _IOW(0xbe, 0x21, BufferTicket): return give_back(ticket->buffer);
        case _IOR(0xbe, 0x20, BufferTicket): {
            const std::int64_t number = fetch();
            if (number < 0) {
                return static_cast<int>(number);
            }
            *ticket = {times_[number % slot_count], 1, static_cast<std::uint32_t>(number % slot_count)};
            return 0;
        }
        default: return -EINVAL;
        }
    }

private:
    void write(const Taken& taken) override {
        std::vector<std::uint32_t> words(size_ / 4, poison);
        const auto fill = [&](std::size_t block, unsigned type, unsigned instance) {
            for (unsigned index = 0; index < 64; ++index) {
                words[block * 64 + index] = std::min<std::uint64_t>(count_of(type, instance, index, taken), UINT32_MAX);
            }
        };
        const bool cores_first = gpu["cores_first"] != 0;
        fill(cores_first ? 7 : 0, front_end_block, 0);
        fill(cores_first ? 4 : 1, tiler_block, 0);
        for (unsigned slice = 0; slice < gpu["slices"]; ++slice) {
            fill((cores_first ? 5 : 2) + slice, memory_block, slice);
        }
        for (unsigned core = 0; core < 64; ++core) {
            if ((gpu["cores"] >> core & 1) != 0) {
                fill((cores_first ? 0 : 2 + gpu["slices"]) + core, core_block, core);
            }
        }
        times_[taken.number % slot_count] = taken.end;
        std::memcpy(&memory[taken.number % slot_count * size_], words.data(), size_);
    }

    std::vector<std::uint64_t> times_;
    std::uint32_t size_;
};

class Prfcnt final : public Sampler {
public:
    Prfcnt(const Gpu& device, const Enables& wanted, std::uint64_t period_ns)
        : Sampler(device, "prfcnt", wanted, 32), period_ns_(period_ns), item_size_(48 + gpu["growth"]) {
        const std::size_t blocks = 3 + gpu["slices"] + std::popcount(gpu["cores"]);
        list_size_ = (blocks + 3) * item_size_;
        slot_size_ = list_size_ + blocks * gpu["values"] * 8;
        memory.resize(slot_size_ * slot_count);
    }

    int ioctl(std::uint32_t request, std::uintptr_t argument) override {
        using Pair = std::array<std::uint64_t, 2>;
        auto& pair = *reinterpret_cast<Pair*>(argument);
        switch (request) {
        case _IOW(0xbf, 0x00, Pair): return obey(*reinterpret_cast<std::uint16_t*>(argument));
        case _IOW(0xbf, 0x10, Pair): return pair[1] == pair[0] % slot_count * slot_size_ ? give_back(pair[0]) : -EINVAL;
        case _IOR(0xbf, 0x01, Pair): {
            const std::int64_t number = fetch();
            if (number < 0) {
                return static_cast<int>(number);
            }
            pair = {static_cast<std::uint64_t>(number), number % slot_count * slot_size_};
            return 0;
        }
        default: return -EINVAL;
        }
    }

private:
    int obey(std::uint16_t command) {
        if (command == 1 && gpu.failure("start") == 0) {
            run(period_ns_);
            return 0;
        }
        if (command != 2) {
            return command == 1 ? gpu.failure("start") : -EINVAL;
        }
        halt();
        if (gpu["old_faults"] != 0) {
            take(true);
        }
        take();
        return 0;
    }

    template <typename Field>
    void put(std::size_t offset, std::uint64_t value) {
        const auto field = static_cast<Field>(value);
        std::memcpy(&memory.at(offset), &field, sizeof field);
    }

    bool is_every(const char* key, const Taken& taken) const {
        return gpu[key] != 0 && (taken.number + 1) % gpu[key] == 0;
    }

    void write_block(unsigned type, unsigned instance, unsigned index, const Taken& taken) {
        const bool is_core = type == core_block;
        const bool is_off = gpu["all_off"] != 0 || (is_core && (gpu["off"] >> instance & 1) != 0);
        const bool is_away = is_core && (gpu["away"] >> instance & 1) != 0;
        const bool is_secret = is_core && (gpu["protected"] >> instance & 1) != 0;
        put<std::uint16_t>(item_, 0x2002);
        put<std::uint8_t>(item_ + 8, type);
        put<std::uint8_t>(item_ + 9, index);
        put<std::uint32_t>(item_ + 12, (is_off ? 2 : 1) | (is_away ? 8 : 4) | (is_secret ? 32 : 16));
        put<std::uint32_t>(item_ + 16, values_);
        item_ += item_size_;
        const bool is_stale = type > core_block || is_off || is_away || is_secret || is_every("error_every", taken);
        for (unsigned i = 0; i < gpu["values"]; ++i, values_ += 8) {
            put<std::uint64_t>(values_, is_stale ? poison : count_of(type, instance, i, taken));
        }
    }

    void write(const Taken& taken) override {
        item_ = taken.number % slot_count * slot_size_;
        values_ = item_ + list_size_;
        std::memset(&memory[item_], 0, list_size_);
        put<std::uint16_t>(item_, 0x2000);
        // As in the driver, a dump that fails gives no times.
        if (!is_every("error_every", taken)) {
            put<std::uint64_t>(item_ + 8, taken.begin);
            put<std::uint64_t>(item_ + 16, taken.end);
        }
        put<std::uint64_t>(item_ + 24, taken.number);
        put<std::uint32_t>(item_ + 40, (taken.is_late || is_every("late_every", taken) ? 1 : 0) |
                                           (is_every("error_every", taken) ? 1 << 30 : 0));
        put<std::uint16_t>(item_ + item_size_, 0x2001);
        item_ += 2 * item_size_;
        if (taken.is_empty) {
            return;
        }
        constexpr unsigned firmware_block = 4;
        write_block(firmware_block, 0, 0, taken);
        for (const unsigned type : {front_end_block, tiler_block, memory_block, core_block}) {
            const std::uint64_t slices = (std::uint64_t{1} << gpu["slices"]) - 1;
            const std::uint64_t present = type == core_block ? gpu["cores"] : type == memory_block ? slices : 1;
            for (unsigned instance = 0, count = 0; instance < 64 && enables[type].any(); ++instance) {
                if ((present >> instance & 1) != 0) {
                    write_block(type, instance, gpu["old_faults"] != 0 ? instance : count++, taken);
                }
            }
        }
    }

    std::uint64_t period_ns_;
    std::size_t item_size_;
    std::size_t list_size_ = 0;
    std::size_t slot_size_ = 0;
    std::size_t item_ = 0;
    std::size_t values_ = 0;
};

} // namespace

std::shared_ptr<Sampler> make_vinstr(const Gpu& gpu, const Enables& enables, unsigned buffers) {
    return std::make_shared<Vinstr>(gpu, enables, buffers);
}

std::shared_ptr<Sampler> make_prfcnt(const Gpu& gpu, const Enables& enables, std::uint64_t period_ns) {
    return std::make_shared<Prfcnt>(gpu, enables, period_ns);
}

} // namespace gharial::simulated
