#pragma once

#include "plugins/system/process_files.hpp"
#include "plugins/system/process_finder.hpp"

#include <gharial/request.hpp>

#include <map>

namespace gharial::system {

struct Process {
    std::string name;
    bool renamed = false; ///< by this refresh

    /// Each is absent if it could not be read. `before` is the last that could, and is all zeros for a process that
    /// began during the capture. The names in them are not valid.
    std::optional<ProcessStat> stat;
    std::optional<ProcessStat> stat_before;
    std::optional<ProcessIo> io;
    std::optional<ProcessIo> io_before;

    /// The kernel adds a child's I/O to its parent's when the parent reaps it. This much has been given as the
    /// children's, and must not be given again.
    ProcessIo childrens_io{};
    int refreshes_until_reaped = 0;

    int parent = 0;
    std::optional<std::uint64_t> start_time;
    bool gone = false;
    File stat_file;
    File io_file;
};

/// The processes that a capture follows: its targets and their descendants, or all of them.
class ProcessTable {
public:
    ProcessTable(const Host& host, const Request& request, bool with_io);

    /// Adds new processes, drops those that have gone, and reads the rest.
    void refresh();

    const std::map<int, Process>& processes() const { return processes_; }

private:
    void admit_arrivals();
    void admit(int pid);
    void sample(int pid, Process& process);
    void sample_io(int pid, Process& process);
    void pass_io_to_parent(const Process& child);
    static void discount_children(Process& process);

    const Host& host_;
    const Request& request_;
    bool with_io_;
    bool is_first_ = true;
    bool warned_ = false;
    ProcessFinder finder_;
    ProcessReader reader_;
    std::map<int, Process> processes_;
    std::vector<std::pair<int, int>> candidates_; ///< pid and parent
};

} // namespace gharial::system
