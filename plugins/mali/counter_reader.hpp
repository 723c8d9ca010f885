#pragma once

// The samples of a GPU's counters, from either of kbase's two interfaces. Every call may throw Trouble.

#include "plugins/mali/kbase_device.hpp"

#include <array>
#include <bitset>
#include <memory>

namespace gharial::mali {

struct BlockSample {
    enum class State {
        counted,
        off,   ///< it did no work, whatever its values say
        hidden ///< it was another virtual machine's, or in protected mode
    };

    State state = State::counted;
    Bytes values;
};

struct Sample {
    std::uint64_t begin = 0; ///< on the capture's clock
    std::uint64_t end = 0;
    bool has_error = false;
    bool is_late = false; ///< the driver's buffer was full, so it covers several periods
    /// By Block. Shader cores are in the order of their bits in the core mask.
    std::array<std::vector<BlockSample>, block_kinds> blocks;
};

struct ReaderSetup {
    std::uint32_t period_ns = 0;
    std::array<std::bitset<most_block_values>, block_kinds> wanted;
};

class CounterReader {
public:
    CounterReader(const CounterReader&) = delete;
    CounterReader& operator=(const CounterReader&) = delete;
    virtual ~CounterReader();

    virtual void start() = 0;
    /// Ends the periodic samples ahead of `stop`, where the interface can.
    virtual void pause() {}
    /// A last sample follows, if the driver's buffer has room.
    virtual void stop() = 0;

    bool has_sample() const;
    /// The sample points into the driver's buffer until `release`.
    virtual void fetch(Sample& sample) = 0;
    virtual void release() = 0;

    /// Nothing if the driver cannot give it.
    virtual std::optional<std::uint64_t> value_in(const BlockSample& block, unsigned index) const = 0;
    virtual bool offers(Block block, unsigned index) const = 0;
    virtual const char* interface() const = 0;

protected:
    explicit CounterReader(const Host& services) : host(services) {}
    void map_buffer(std::uint64_t size);

    const Host& host;
    File file;
    Bytes buffer;
};

std::unique_ptr<CounterReader> open_vinstr(const Host& host, const Tables& tables, const KbaseDevice& device,
                                           const ReaderSetup& setup);
std::unique_ptr<CounterReader> open_prfcnt(const Host& host, const Tables& tables, const KbaseDevice& device,
                                           const ReaderSetup& setup);

/// Through the interface that the driver has, or the one that the option `interface` names.
std::unique_ptr<CounterReader> open_reader(const Host& host, const Tables& tables, const KbaseDevice& device,
                                           const ReaderSetup& setup);

} // namespace gharial::mali
