#pragma once

#include "tools/capture/sink.hpp"
#include "tools/process/address_space.hpp"

#include <deque>
#include <map>
#include <tuple>
#include <unordered_map>

namespace gharial::tools {

struct MappedFile {
    std::string path;
    std::uint64_t inode = 0;
    std::string build_id; ///< raw bytes; empty if the capture has none

    bool operator<(const MappedFile& other) const {
        return std::tie(path, inode, build_id) < std::tie(other.path, other.inode, other.build_id);
    }
};

/// One life of a thread id: an id that is used again is another thread.
struct Thread {
    Task task;
    std::string name; ///< its last
};

/// Who ran, and what they had mapped, at any moment. Fill it from a pass over the capture, then settle it.
class Processes final : public Sink {
public:
    void on_map(const MapRecord& map) override;
    void on_name(const NameRecord& name) override;
    void on_fork(const ForkRecord& fork) override;
    void on_build_id(const BuildIdRecord& file) override;
    void on_task_name(Task task, std::string_view name) override;

    /// Each CPU has its own ring, so only now can the records be put in time order. Later records may follow, and be
    /// settled in their turn.
    void settle();

    MemoryView memory_at(std::int32_t pid, Time time) const;
    const std::vector<MappedFile>& files() const { return files_; }

    /// An index into threads(). A thread that no record introduced is added.
    std::size_t thread_at(Task task, Time time);
    const std::vector<Thread>& threads() const { return threads_; }

    /// The last name of a process or thread; empty if it has none.
    std::string task_name(std::int32_t id) const;

    /// Of an entry in threads(). Never empty.
    std::string thread_name(std::size_t thread) const;
    /// That of its main thread; empty if it has none.
    std::string process_name(std::int32_t pid, Time time) const;

    /// A name that kernel events gave, which serves where there is no other.
    void add_traced_name(std::int32_t tid, std::string_view name) { traced_names_[tid] = name; }

private:
    struct Renamed {
        std::string name;
        bool is_exec;
    };
    struct Forked {
        Task parent;
    };
    struct Change {
        Time time;
        Task task;
        std::variant<Mapping, Renamed, Forked> what;
    };
    template <typename Value>
    using History = std::vector<std::pair<Time, Value>>;

    void apply(const Change& change);
    AddressSpace& begin_space(std::int32_t pid, Time time, MemoryView inherited);
    std::size_t begin_thread(Task task, Time time, std::string name);
    void fill_build_ids();

    std::vector<Change> changes_;
    std::vector<MappedFile> files_;
    std::map<MappedFile, std::size_t> file_numbers_;
    std::map<std::string, std::map<std::uint64_t, std::string>> build_ids_; ///< by path and inode
    std::deque<AddressSpace> spaces_;
    std::unordered_map<std::int32_t, History<AddressSpace*>> spaces_by_pid_;
    std::vector<Thread> threads_;
    std::unordered_map<std::uint64_t, History<std::size_t>> threads_by_task_;
    std::unordered_map<std::int32_t, std::string> last_names_;
    std::unordered_map<std::int32_t, std::string> given_names_; ///< from providers
    std::unordered_map<std::int32_t, std::string> traced_names_;
};

} // namespace gharial::tools
