#pragma once

// Talking to the kbase driver.

#include "plugins/mali/trouble.hpp"

#include <cstring>
#include <span>

namespace gharial::mali {

/// The call's result, or minus errno.
inline int control(const Host& host, const File& file, std::uint32_t request, std::uintptr_t argument) {
    int result = -EINTR;
    while (result == -EINTR) {
        result = host.system(&gharial_host_system::ioctl, file.fd(), request, argument);
    }
    return result;
}

template <typename Argument>
int control(const Host& host, const File& file, std::uint32_t request, Argument* argument) {
    return control(host, file, request, reinterpret_cast<std::uintptr_t>(argument));
}

/// Passes on a call's result, unless it is an error.
inline int checked(int result, const char* step) {
    if (result < 0) {
        throw Trouble::in_step(step, -result);
    }
    return result;
}

/// The driver takes every pointer in 64 bits.
inline std::uint64_t address_of(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
}

using Bytes = std::span<const std::byte>;

inline Bytes part_of(Bytes bytes, std::uint64_t offset, std::uint64_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset) {
        throw Trouble("its driver gave data that points outside its own buffer", GHARIAL_FAILED);
    }
    return bytes.subspan(offset, size);
}

template <typename Field>
Field field_at(Bytes bytes, std::uint64_t offset) {
    Field field;
    std::memcpy(&field, part_of(bytes, offset, sizeof field).data(), sizeof field);
    return field;
}

} // namespace gharial::mali
