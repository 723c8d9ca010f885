#pragma once

#include "tests/mali/gpu.hpp"

#include <array>
#include <bitset>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace gharial::simulated {

enum BlockType : unsigned { front_end_block, tiler_block, memory_block, core_block };
using Enables = std::array<std::bitset<128>, 4>;

/// What stands behind a reader's descriptor: a ring of samples that a timer fills.
class Sampler {
public:
    Sampler(const Sampler&) = delete;
    Sampler& operator=(const Sampler&) = delete;
    virtual ~Sampler();

    /// Polls as readable while a sample waits.
    int fd() const { return ready_fd_; }
    virtual int ioctl(std::uint32_t request, std::uintptr_t argument) = 0;
    /// The descriptor is closed, though the memory may still be mapped.
    void shut();

    const Gpu gpu;
    std::vector<std::uint8_t> memory;

protected:
    struct Taken {
        std::uint64_t number = 0;
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
        bool is_late = false;
        bool is_empty = false;
    };

    static constexpr std::uint32_t poison = 0x0badbad0;

    Sampler(Gpu device, const char* interface, const Enables& wanted, unsigned slots);

    void run(std::uint64_t period_ns);
    void halt();
    int take(bool is_empty = false);
    /// The sample's number, or minus errno.
    std::int64_t fetch();
    int give_back(std::uint64_t number);

    std::uint64_t count_of(unsigned type, unsigned instance, unsigned index, const Taken& taken) const;
    virtual void write(const Taken& taken) = 0;

    const Enables enables;
    const unsigned slot_count;

private:
    int take_locked(bool is_empty);

    const char* interface_;
    int ready_fd_;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::thread timer_;
    bool is_running_ = false;
    bool was_full_ = false;
    std::uint64_t period_ = 0;
    std::uint64_t first_time_ = 0;
    std::uint64_t last_time_ = 0;
    std::uint64_t written_ = 0;
    std::uint64_t fetched_ = 0;
    std::uint64_t returned_ = 0;
};

std::shared_ptr<Sampler> make_vinstr(const Gpu& gpu, const Enables& enables, unsigned buffers);
std::shared_ptr<Sampler> make_prfcnt(const Gpu& gpu, const Enables& enables, std::uint64_t period_ns);

} // namespace gharial::simulated
