#include "plugins/system/parts.hpp"
#include "plugins/system/process_table.hpp"

#include <gharial/parse.hpp>

#include <unistd.h>

#include <algorithm>

namespace gharial::system {
namespace {

struct StatCounter {
    const char* name;
    bool is_total;
    std::int64_t (*value)(const ProcessStat&);
};

template <std::uint64_t ProcessStat::*field>
std::int64_t field_of(const ProcessStat& stat) {
    return static_cast<std::int64_t>(stat.*field);
}

constexpr StatCounter stat_counters[] = {
    {"Linux_proc_cpu_time", true,
     [](const ProcessStat& stat) { return ticks_to_nanoseconds(stat.user_ticks + stat.system_ticks); }},
    {"Linux_proc_user_time", true, [](const ProcessStat& stat) { return ticks_to_nanoseconds(stat.user_ticks); }},
    {"Linux_proc_system_time", true, [](const ProcessStat& stat) { return ticks_to_nanoseconds(stat.system_ticks); }},
    {"Linux_proc_minor_faults", true, field_of<&ProcessStat::minor_faults>},
    {"Linux_proc_major_faults", true, field_of<&ProcessStat::major_faults>},
    {"Linux_proc_rss", false,
     [](const ProcessStat& stat) { return static_cast<std::int64_t>(stat.resident_pages * ::getpagesize()); }},
    {"Linux_proc_virtual", false, field_of<&ProcessStat::virtual_bytes>},
    {"Linux_proc_threads", false, field_of<&ProcessStat::threads>}};

/// In the order of ProcessIo.
constexpr const char* io_counters[] = {"Linux_proc_io_read", "Linux_proc_io_write", "Linux_proc_disk_read",
                                       "Linux_proc_disk_write"};

constexpr const char* no_processes = "/proc lists no processes";
constexpr const char* no_io_accounting = "this kernel does not count the I/O of each process";
constexpr const char* io_accounting_fix = "use a kernel with CONFIG_TASK_IO_ACCOUNTING=y";

std::optional<std::int64_t> increase_of(std::uint64_t before, std::uint64_t now) {
    return now >= before ? std::optional(static_cast<std::int64_t>(now - before)) : std::nullopt;
}

class Processes : public Figures {
public:
    using Figures::Figures;

    void describe(EventsXml& /*found*/) override {
        const std::optional<std::string> example = any_process();
        const std::string reason = example ? std::string(no_io_accounting) + "; " + io_accounting_fix
                                           : std::string(no_processes) + "; " + mount_proc;
        if (!example) {
            for (const StatCounter& counter : stat_counters) {
                host.withdraw(counter.name, reason);
            }
        }
        if (!example || lacks_io(*example)) {
            for (const char* counter : io_counters) {
                host.withdraw(counter, reason);
            }
        }
    }

    void run_checks() override {
        const std::optional<std::string> example = any_process();
        if (!example) {
            host.check_limited("process figures", no_processes, mount_proc);
        } else if (lacks_io(*example)) {
            host.check_limited("process figures", no_io_accounting, io_accounting_fix);
        } else {
            check_io_access();
        }
    }

    void open(Choices& choices, const Request& request) override {
        const std::size_t waiting = choices.waiting().size();
        std::transform(std::begin(io_counters), std::end(io_counters), chosen_io_.begin(),
                       [&choices](const char* name) { return choices.take(name); });
        const bool with_io = choices.waiting().size() != waiting;
        std::transform(std::begin(stat_counters), std::end(stat_counters), chosen_stat_.begin(),
                       [&choices](const StatCounter& counter) { return choices.take(counter.name); });
        if (choices.waiting().size() != waiting) {
            table_ = std::make_unique<ProcessTable>(host, request, with_io);
        }
    }

    void read(Output& output) override {
        table_->refresh();
        for (const auto& [pid, process] : table_->processes()) {
            if (process.renamed) {
                give_name(pid, process);
            }
            put_stat(pid, process, output);
            put_io(pid, process, output);
        }
    }

    void restate() override {
        for (const auto& [pid, process] : table_->processes()) {
            give_name(pid, process);
        }
    }

    void close() override { table_.reset(); }

private:
    /// The folder of the first that is listed.
    std::optional<std::string> any_process() const {
        for (const std::string& entry : list_directory(host, "/proc")) {
            if (to_unsigned(entry)) {
                return "/proc/" + entry;
            }
        }
        return std::nullopt;
    }

    bool lacks_io(const std::string& folder) const {
        return File(host, folder + "/io").error() == ENOENT && File(host, folder + "/stat");
    }

    void check_io_access() const {
        std::size_t all = 0;
        std::size_t closed = 0;
        std::string text;
        for (const std::string& entry : list_directory(host, "/proc")) {
            if (to_unsigned(entry)) {
                const int error = File(host, "/proc/" + entry + "/io").read_all(text);
                ++all;
                closed += error == EACCES || error == EPERM ? 1 : 0;
            }
        }
        const std::string finding =
            "the I/O of " + std::to_string(all - closed) + " of " + std::to_string(all) + " processes can be read";
        // A sandbox can shield processes even from root, and no setting of ours changes that.
        if (closed > 0 && ::geteuid() != 0) {
            host.check_limited("process figures", finding, "run as root");
        } else {
            host.check_passed("process figures", finding);
        }
    }

    void give_name(int pid, const Process& process) const {
        host.names(&gharial_host_names::name_task, pid, 0, process.name.c_str());
    }

    void put_stat(int pid, const Process& process, Output& output) const {
        for (std::size_t index = 0; index < chosen_stat_.size(); ++index) {
            const StatCounter& counter = stat_counters[index];
            const Chosen chosen = chosen_stat_[index];
            if (!process.stat) {
                output.of_process(chosen, std::nullopt, pid);
            } else if (counter.is_total && process.stat_before) {
                output.of_process(chosen,
                                  increase_of(counter.value(*process.stat_before), counter.value(*process.stat)), pid);
            } else if (!counter.is_total && !process.stat->is_zombie) {
                output.of_process(chosen, counter.value(*process.stat), pid);
            }
        }
    }

    void put_io(int pid, const Process& process, Output& output) const {
        const bool has_ended = process.stat && process.stat->is_zombie;
        for (std::size_t index = 0; index < chosen_io_.size(); ++index) {
            if (process.io && process.io_before) {
                output.of_process(chosen_io_[index], increase_of((*process.io_before)[index], (*process.io)[index]),
                                  pid);
            } else if (!process.io && !has_ended) {
                output.of_process(chosen_io_[index], std::nullopt, pid);
            }
        }
    }

    std::array<Chosen, std::size(stat_counters)> chosen_stat_;
    std::array<Chosen, std::size(io_counters)> chosen_io_;
    std::unique_ptr<ProcessTable> table_;
};

} // namespace

std::unique_ptr<Figures> process_figures(const Host& host) {
    return std::make_unique<Processes>(host);
}

} // namespace gharial::system
