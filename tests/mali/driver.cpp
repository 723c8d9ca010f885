#include "tests/mali/driver.hpp"

#include <linux/ioctl.h>
#include <sys/file.h>
#include <sys/mman.h>

#include <bit>
#include <cerrno>
#include <cstring>

namespace gharial::simulated {
namespace {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

// clang-format off
struct Version { u16 first, second; };
struct PropertiesQuery { u64 buffer; u32 size, flags; };
struct ReaderSetup { u32 fields[5]; };
struct ListQuery { u32 first, second; u64 list; };
struct Item { u16 type, version; u32 padding; u8 body[8]; u64 words[2]; };
struct OldVersion { u64 header; Version version; };
struct OldFlags { u64 header; u32 flags, padding; };
struct OldSetup { u64 header; u32 fields[5]; std::int32_t fd; };
struct OldProperties {
    u64 header, core[6];
    u8 log2_line, log2_cache, slices, l2_padding[5];
    u64 unused, tiler, threads[3], present[4];
    u32 l2_features, other_features[25], id, thread_features[5], groups, group_details[3];
    struct { u64 mask, count; } group[16];
};
// clang-format on

/// The cores are split between two groups, so that one alone is not the mask.
std::array<u64, 2> core_groups(const Gpu& gpu) {
    return {gpu["cores"] & 1, gpu["cores"] & ~u64{1}};
}

int give_properties(const Gpu& gpu, const PropertiesQuery& query) {
    std::vector<u8> bytes;
    const auto add = [&](u32 id, u32 log2_size, u64 value) {
        for (const auto& [number, size] : {std::pair<u64, u32>(id << 2 | log2_size, 4), {value, 1U << log2_size}}) {
            for (u32 i = 0; i < size; ++i) {
                bytes.push_back(number >> (8 * i));
            }
        }
    };
    add(2, 1, 7);
    add(14, 0, 18);
    add(15, 0, gpu["slices"]);
    add(29, 2, gpu["log2_bus"] << 24 | 0x120306);
    add(55, gpu["id"] >> 32 != 0 ? 3 : 2, gpu["id"]);
    add(62, 2, 2);
    add(64, 3, core_groups(gpu)[0]);
    add(65, 3, core_groups(gpu)[1]);
    if (query.flags != 0 || (query.size != 0 && query.size < bytes.size())) {
        return -EINVAL;
    }
    if (query.size != 0) {
        std::memcpy(reinterpret_cast<void*>(query.buffer), bytes.data(), bytes.size());
    }
    return static_cast<int>(bytes.size());
}

int list_blocks(const Gpu& gpu, ListQuery& query) {
    std::vector<Item> items;
    for (u8 kind = 0; kind < 3; ++kind) {
        const u32 versions = 1U << gpu["prfcnt_version"];
        std::memcpy(items.emplace_back(Item{.type = 1, .body = {kind}}).body + 4, &versions, 4);
    }
    items.push_back({.type = 2, .body = {1}});
    const u64 instances[] = {1, 1, gpu["slices"], static_cast<u64>(std::popcount(gpu["cores"])), 1};
    const auto set = static_cast<u8>(gpu["counter_set"]);
    for (u8 type = 0; type < 5; ++type) {
        const u16 sizes[] = {static_cast<u16>(instances[type]), static_cast<u16>(gpu["values"])};
        std::memcpy(items.emplace_back(Item{.body = {type, set}, .words = {~u64{0}, ~u64{0}}}).body + 4, sizes, 4);
    }
    items.emplace_back();
    const u32 size = sizeof(Item) + gpu["growth"];
    if (query.list == 0) {
        query = {size, static_cast<u32>(items.size())};
        return 0;
    }
    if (query.first != size || query.second != items.size()) {
        return -EINVAL;
    }
    for (std::size_t i = 0; i < items.size(); ++i) {
        std::memcpy(reinterpret_cast<u8*>(query.list) + i * size, &items[i], sizeof(Item));
    }
    return 0;
}

int refusal_of_reader(int fd, const Gpu& gpu) {
    return gpu["exclusive"] != 0 && ::flock(fd, LOCK_EX | LOCK_NB) != 0 ? -EBUSY : gpu.failure("setup");
}

} // namespace

int Kbase::open(const std::string& path, int flags) {
    const int fd = SystemCalls::open(path, flags);
    if (fd < 0 || path.find("/dev/mali") == std::string::npos) {
        return fd;
    }
    const Gpu gpu(path);
    if (gpu.failure("open") != 0) {
        SystemCalls::close(fd);
        return gpu.failure("open");
    }
    const std::lock_guard lock(mutex_);
    contexts_.emplace(fd, Context{gpu});
    return fd;
}

int Kbase::close(int fd) {
    const std::lock_guard lock(mutex_);
    contexts_.erase(fd);
    if (const auto sampler = samplers_.extract(fd)) {
        sampler.mapped()->shut();
    }
    return SystemCalls::close(fd);
}

int Kbase::ioctl(int fd, std::uint32_t request, std::uintptr_t argument) {
    const std::lock_guard lock(mutex_);
    if (const auto found = contexts_.find(fd); found != contexts_.end()) {
        const auto call = found->second.gpu["dialect"] == 0 ? &Kbase::legacy_call : &Kbase::device_call;
        return (this->*call)(fd, found->second, request, reinterpret_cast<void*>(argument));
    }
    const auto found = samplers_.find(fd);
    return found != samplers_.end() ? found->second->ioctl(request, argument)
                                    : SystemCalls::ioctl(fd, request, argument);
}

int Kbase::device_call(int fd, Context& context, std::uint32_t request, void* argument) {
    const Gpu& gpu = context.gpu;
    if (request == (gpu["dialect"] == 1 ? _IOWR(0x80, 0, Version) : _IOWR(0x80, 52, Version))) {
        *static_cast<Version*>(argument) = {static_cast<u16>(gpu["major"]), static_cast<u16>(gpu["minor"])};
        context.stage = 1;
        return 0;
    }
    if (request == _IOW(0x80, 1, u32) && context.stage == 1) {
        context.stage = *static_cast<u32*>(argument) == 2 ? 2 : 1;
        return gpu.failure("flags");
    }
    if (context.stage != 2) {
        return -EPERM;
    }
    switch (request) {
    case _IOW(0x80, 3, PropertiesQuery):
        return gpu.failure("properties") != 0 ? gpu.failure("properties")
                                              : give_properties(gpu, *static_cast<PropertiesQuery*>(argument));
    case _IOW(0x80, 8, ReaderSetup): return set_up_vinstr(fd, gpu, static_cast<ReaderSetup*>(argument)->fields);
    case _IOWR(0x80, 56, ListQuery):
        return gpu["prfcnt"] != 0 ? list_blocks(gpu, *static_cast<ListQuery*>(argument)) : -ENOTTY;
    case _IOWR(0x80, 57, ListQuery): return gpu["prfcnt"] != 0 ? set_up_prfcnt(fd, gpu, argument) : -ENOTTY;
    default: return -ENOTTY;
    }
}

int Kbase::legacy_call(int fd, Context& context, std::uint32_t request, void* argument) {
    const Gpu& gpu = context.gpu;
    if (_IOC_SIZE(request) < sizeof(u64)) {
        return -EFAULT;
    }
    const u32 function = *static_cast<u32*>(argument);
    *static_cast<u32*>(argument) = 0;
    // The function's id overflows the request's number, into its type.
    const auto is = [&](u32 id, std::size_t size) {
        return function == id && request == _IOC(_IOC_READ | _IOC_WRITE, 0x80, id, size);
    };
    if (is(0, sizeof(OldVersion))) {
        static_cast<OldVersion*>(argument)->version = {static_cast<u16>(gpu["major"]), static_cast<u16>(gpu["minor"])};
        context.stage = 1;
    } else if (is(530, sizeof(OldFlags)) && context.stage == 1 && static_cast<OldFlags*>(argument)->flags == 2) {
        context.stage = 2;
        return gpu.failure("flags");
    } else if (is(526, sizeof(OldProperties)) && context.stage == 2) {
        *static_cast<OldProperties*>(argument) = {.slices = static_cast<u8>(gpu["slices"]),
                                                  .l2_features = static_cast<u32>(gpu["log2_bus"] << 24),
                                                  .id = static_cast<u32>(gpu["id"]),
                                                  .groups = 2,
                                                  .group = {{core_groups(gpu)[0]}, {core_groups(gpu)[1]}}};
    } else if (is(548, sizeof(OldSetup)) && context.stage == 2) {
        auto& setup = *static_cast<OldSetup*>(argument);
        const int result = set_up_vinstr(fd, gpu, setup.fields);
        setup.header = result < 0 ? 3 : 0;
        setup.fd = result < 0 ? setup.fd : result;
    } else {
        return -EFAULT;
    }
    return 0;
}

int Kbase::set_up_vinstr(int fd, const Gpu& gpu, const std::uint32_t* fields) {
    if (gpu["vinstr"] == 0) {
        return -ENOTTY;
    }
    if (const int refusal = refusal_of_reader(fd, gpu)) {
        return refusal;
    }
    if (!std::has_single_bit(fields[0]) || fields[0] > 32) {
        return -EINVAL;
    }
    if (gpu["most_buffers"] != 0 && fields[0] > gpu["most_buffers"]) {
        return -ENOMEM;
    }
    Enables enables;
    unsigned field = 1;
    for (const unsigned type : {front_end_block, core_block, tiler_block, memory_block}) {
        const u32 mask = fields[field++];
        for (unsigned index = 0; index < 64; ++index) {
            enables[type][index] = (mask >> (index / 4) & 1) != 0;
        }
    }
    return admit(make_vinstr(gpu, enables, fields[0]));
}

int Kbase::set_up_prfcnt(int fd, const Gpu& gpu, void* argument) {
    if (const int refusal = refusal_of_reader(fd, gpu)) {
        return refusal;
    }
    auto& query = *static_cast<ListQuery*>(argument);
    const auto* items = reinterpret_cast<const Item*>(query.list);
    if (query.second != sizeof(Item) || query.first < 3 || items[query.first - 1].type != 0) {
        return -EINVAL;
    }
    Enables enables;
    u64 period = 0;
    for (const Item* item = items; item->type != 0; ++item) {
        if (item->type == 0x1000 && item->body[0] == 1) {
            period = item->words[0];
        } else if (item->type == 0x1001 && item->body[0] < 4 && item->body[1] == 0) {
            enables[item->body[0]] = std::bitset<128>(item->words[1]) << 64 | std::bitset<128>(item->words[0]);
        } else {
            return -EINVAL;
        }
    }
    if (period < 100'000) {
        return -EINVAL;
    }
    const auto sampler = make_prfcnt(gpu, enables, period);
    query = {static_cast<u32>(48 + gpu["growth"]), static_cast<u32>(sampler->memory.size())};
    return admit(sampler);
}

int Kbase::admit(const std::shared_ptr<Sampler>& sampler) {
    samplers_[sampler->fd()] = sampler;
    return sampler->fd();
}

int Kbase::map(int fd, std::uint64_t offset, std::uint64_t size, int protection, void** address) {
    const std::lock_guard lock(mutex_);
    const auto found = samplers_.find(fd);
    if (found == samplers_.end()) {
        return SystemCalls::map(fd, offset, size, protection, address);
    }
    Sampler& sampler = *found->second;
    if (offset != 0 || size != sampler.memory.size() || protection != PROT_READ) {
        return -EINVAL;
    }
    if (sampler.gpu.failure("map") == 0) {
        mappings_[*address = sampler.memory.data()] = found->second;
    }
    return sampler.gpu.failure("map");
}

int Kbase::unmap(void* address, std::uint64_t size) {
    const std::lock_guard lock(mutex_);
    return mappings_.erase(address) != 0 ? 0 : SystemCalls::unmap(address, size);
}

std::size_t Kbase::still_held() {
    const std::lock_guard lock(mutex_);
    return contexts_.size() + samplers_.size() + mappings_.size();
}

} // namespace gharial::simulated
