#pragma once

#include "tests/unit/sdk/tree.hpp"

#include <gharial/host.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <vector>

namespace gharial::testing {

/// A host whose root is a Tree, and which keeps what it is told.
class RecordingHost {
public:
    struct Emitted {
        std::uint64_t time;
        gharial_value value;
    };

    Tree tree;
    std::vector<Emitted> emitted;
    std::vector<std::string> warnings;
    std::atomic<int> opens = 0;
    std::atomic<int> reads = 0;
    std::atomic<bool> can_seek = true;

private:
    static RecordingHost& of(const gharial_host* table) { return *static_cast<RecordingHost*>(table->host_data); }

    static std::int32_t open(const gharial_host* table, const char* path, std::int32_t flags) {
        ++of(table).opens;
        const int fd = ::open((of(table).tree.root() + path).c_str(), flags);
        return fd < 0 ? -errno : fd;
    }

    static std::int64_t read(const gharial_host* table, std::int32_t fd, void* buffer, std::uint64_t size,
                             std::int64_t offset) {
        ++of(table).reads;
        if (offset >= 0 && !of(table).can_seek) {
            return -ESPIPE;
        }
        const ssize_t got = offset < 0 ? ::read(fd, buffer, size) : ::pread(fd, buffer, size, offset);
        return got < 0 ? -errno : got;
    }

    static void emit(const gharial_host* table, std::uint64_t time, const gharial_value* values, std::uint32_t count) {
        for (const gharial_value& value : std::span(values, count)) {
            of(table).emitted.push_back({time, value});
        }
    }

    static const void* extension(const gharial_host* table, const char* id) {
        return std::string_view(id) == GHARIAL_EXT_SYSTEM ? &of(table).seam_ : nullptr;
    }

    gharial_host_system seam_{.size = sizeof seam_,
                              .open = open,
                              .close = [](const gharial_host* /*table*/, std::int32_t fd) { return ::close(fd); },
                              .read = read};
    gharial_host table_{.size = sizeof table_,
                        .host_data = this,
                        .root = tree.root().c_str(),
                        .get_extension = extension,
                        .log = [](const gharial_host* table, std::uint32_t /*level*/,
                                  const char* message) { of(table).warnings.emplace_back(message); },
                        .emit = emit};

public:
    const Host host{&table_};
};

} // namespace gharial::testing
