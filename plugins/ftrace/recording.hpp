#pragma once

#include "plugins/ftrace/reader.hpp"
#include "plugins/ftrace/scope.hpp"

namespace gharial::ftrace {

/// One capture's use of tracefs. Its end puts the kernel back, even if its constructor throws.
class Recording {
public:
    /// Warns of each thing that it cannot record. Throws Busy, or whatever else keeps it from recording at all.
    Recording(const Folder& top, Request& request);

    bool is_empty() const { return readers_.empty(); }
    void start();
    void read();
    void describe() const;
    void stop();

private:
    void select(Request& request);
    void choose_buffers(bool needs_one_buffer);
    /// Null, after a warning that names `purpose`, if someone else is tracing there.
    Buffer* top_buffer_for(const std::string& purpose);
    Buffer& main_buffer() { return buffers_.front(); }
    void enable_events();
    void take_existing_events();
    void take_markers();
    void take_printk();
    void take_function_graph();
    void start_atrace();
    void tell_of_foreign_sections();
    void make_readers();
    void settle_counters(Request& request) const;

    const Host& host_;
    Folder top_;
    Settings settings_;
    Scope scope_;
    int cpus_;
    PageLayout layout_;
    SyscallNames syscall_names_;
    Selection selection_;
    std::map<std::string, std::string> problems_; ///< by item, for the counters' sake
    Events recorded_;
    bool has_stopped_ = false;
    std::set<std::string> foreign_sections_;
    std::uint64_t next_look_at_atrace_ = 0;

    // They go in the opposite order: files are closed before the ledger removes their instance.
    Ledger ledger_;
    std::deque<Buffer> buffers_;
    std::vector<std::unique_ptr<Reader>> readers_;
};

} // namespace gharial::ftrace
