#pragma once

#include <gharial/host.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <vector>

namespace gharial::cpu {

/// A host whose root is a fresh folder, whose mappings are plain memory, and which keeps what it is given.
class FakeHost {
public:
    FakeHost() = default;
    FakeHost(const FakeHost&) = delete;
    FakeHost& operator=(const FakeHost&) = delete;
    ~FakeHost() { std::filesystem::remove_all(root_); }

    const Host& host() const { return host_; }

    void write_file(const std::string& path, std::string_view text) const {
        std::filesystem::create_directories(std::filesystem::path(root_ + path).parent_path());
        std::ofstream(root_ + path, std::ios::binary) << text;
    }
    void write_link(const std::string& path, const std::string& target) const {
        std::filesystem::create_symlink(target, root_ + path);
    }

    std::vector<std::uint64_t> mapping;
    std::vector<std::uint64_t> aux_mapping;
    bool has_room = true;
    std::vector<std::vector<std::uint64_t>> units;
    std::uint64_t lost = 0;
    std::vector<std::string> warnings;
    std::vector<std::string> opened;
    int real_opens = 0; ///< those that reach a driver, as O_PATH does not
    std::vector<std::string> threads;
    std::map<int, std::string> maps;
    std::vector<std::pair<std::string, std::string>> build_ids;

private:
    static FakeHost& of(const gharial_host* table) { return *static_cast<FakeHost*>(table->host_data); }

    static std::string make_root() {
        std::string name = std::filesystem::temp_directory_path() / "gharial-cpu-XXXXXX";
        return ::mkdtemp(name.data());
    }

    static const void* extension(const gharial_host* table, const char* id) {
        const std::string_view name = id;
        if (name == GHARIAL_EXT_SYSTEM) {
            return &of(table).system_;
        }
        if (name == GHARIAL_EXT_RAW) {
            return &of(table).raw_;
        }
        return name == GHARIAL_EXT_PERF ? &of(table).perf_ : nullptr;
    }

    gharial_host_system system_{
        .size = sizeof system_,
        .open =
            [](const gharial_host* table, const char* path, int flags) {
                of(table).opened.emplace_back(path);
                const bool is_descriptor = std::string_view(path).starts_with("/proc/self/fd/");
                const int fd = ::open(is_descriptor ? path : (of(table).root_ + path).c_str(), flags);
                of(table).real_opens += fd >= 0 && (flags & O_PATH) == 0 ? 1 : 0;
                return fd < 0 ? -errno : fd;
            },
        .close = [](const gharial_host*, int fd) { return ::close(fd); },
        .read = [](const gharial_host*, int fd, void* buffer, std::uint64_t size, std::int64_t offset) -> std::int64_t {
            const ssize_t got = ::pread(fd, buffer, size, offset);
            return got < 0 ? -errno : got;
        },
        .map =
            [](const gharial_host* table, int, std::uint64_t offset, std::uint64_t size, int, void** address) {
                std::vector<std::uint64_t>& memory = offset == 0 ? of(table).mapping : of(table).aux_mapping;
                memory.resize(size / 8);
                *address = memory.data();
                return 0;
            },
        .unmap = [](const gharial_host*, void*, std::uint64_t) { return 0; }};

    gharial_host_raw raw_{
        .size = sizeof raw_,
        .reserve = [](const gharial_host* table, std::uint32_t, std::uint32_t, std::uint64_t, std::uint32_t size,
                      std::uint32_t) -> void* {
            return of(table).has_room ? of(table).units.emplace_back((size + 7) / 8).data() : nullptr;
        },
        .commit = [](const gharial_host* table, std::uint32_t size) { of(table).units.back().resize(size / 8); },
        .open_stream = [](const gharial_host*, std::uint32_t, const char*) {},
        .close_stream = [](const gharial_host*, std::uint32_t) {}};

    gharial_host_perf perf_{
        .size = sizeof perf_,
        .existing_thread =
            [](const gharial_host* table, int pid, int tid, const char* image, const char* name) {
                of(table).threads.push_back(std::to_string(pid) + " " + std::to_string(tid) + " " + image + " " + name);
            },
        .existing_maps = [](const gharial_host* table, int pid, const char* lines) { of(table).maps[pid] += lines; },
        .build_id = [](const gharial_host* table, const char* path, std::uint64_t, const std::uint8_t* id,
                       std::uint32_t size) { of(table).build_ids.emplace_back(path, std::string(id, id + size)); },
        .lost_in_kernel = [](const gharial_host* table, std::uint64_t count) { of(table).lost += count; }};

    std::string root_ = make_root();
    gharial_host table_{.host_data = this,
                        .root = root_.c_str(),
                        .get_extension = extension,
                        .log = [](const gharial_host* table, std::uint32_t, const char* text) {
                            of(table).warnings.emplace_back(text);
                        }};
    Host host_{&table_};
};

} // namespace gharial::cpu
