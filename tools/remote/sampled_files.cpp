#include "tools/remote/sampled_files.hpp"

#include "tools/capture/capture.hpp"
#include "tools/capture/kept_files.hpp"
#include "tools/symbols/binaries.hpp"

#include <set>

namespace gharial::tools {
namespace {

/// Where each process, or one that it was forked from, has mapped code.
class MapStarts final : public Sink {
public:
    void on_map(const MapRecord& map) override { starts_[map.pid].insert(map.start); }
    void on_fork(const ForkRecord& fork) override {
        if (fork.child.pid != fork.parent.pid) {
            parents_[fork.child.pid] = fork.parent.pid;
        }
    }

    std::set<std::uint64_t> of(std::int32_t pid) const {
        std::set<std::uint64_t> starts;
        for (std::set<std::int32_t> seen; seen.insert(pid).second;) {
            if (const auto own = starts_.find(pid); own != starts_.end()) {
                starts.insert(own->second.begin(), own->second.end());
            }
            const auto parent = parents_.find(pid);
            pid = parent != parents_.end() ? parent->second : pid;
        }
        return starts;
    }

private:
    std::map<std::int32_t, std::set<std::uint64_t>> starts_;
    std::map<std::int32_t, std::int32_t> parents_;
};

class FileHits final : public Sink {
public:
    FileHits(const Processes& processes, const MapStarts& starts)
        : processes_(processes), starts_(starts), hits_(processes.files().size()) {}

    void on_sample(const Sample& sample) override {
        const MemoryView memory = processes_.memory_at(sample.task.pid, sample.time);
        count(memory, sample.ip);
        for (const std::uint64_t address : sample.callchain) {
            count(memory, address);
        }
        // A copied stack cannot be unwound without the files, so any of the process's may be needed.
        if (!sample.user_stack.empty() && unwound_.emplace(memory.space, memory.mapping_count).second) {
            for (const std::uint64_t start : starts_.of(sample.task.pid)) {
                count(memory, start);
            }
        }
    }

    std::uint64_t of(std::size_t file) const { return hits_[file]; }

private:
    void count(const MemoryView& memory, std::uint64_t address) {
        if (const Mapping* mapping = memory.find(address)) {
            ++hits_[mapping->file];
        }
    }

    const Processes& processes_;
    const MapStarts& starts_;
    std::vector<std::uint64_t> hits_;
    std::set<std::pair<const AddressSpace*, std::size_t>> unwound_;
};

} // namespace

std::vector<MappedFile> sampled_files(const std::string& capture_directory) {
    const Capture capture(capture_directory);
    Processes processes;
    MapStarts starts;
    KeptFiles kept;
    capture.replay({&processes, &starts, &kept}, Depth::processes);
    processes.settle();
    kept.settle();
    FileHits hits(processes, starts);
    capture.replay({&hits}, Depth::everything);

    std::multimap<std::uint64_t, const MappedFile*, std::greater<>> ranked;
    for (std::size_t index = 0; index < processes.files().size(); ++index) {
        const MappedFile& file = processes.files()[index];
        if (hits.of(index) != 0 && names_a_file(file.path) && kept.binary(file.build_id).size() == 0) {
            ranked.emplace(hits.of(index), &file);
        }
    }
    std::vector<MappedFile> files;
    files.reserve(ranked.size());
    for (const auto& [count, file] : ranked) {
        files.push_back(*file);
    }
    return files;
}

} // namespace gharial::tools
