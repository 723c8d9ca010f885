#pragma once

#include "plugins/ftrace/event.hpp"
#include "plugins/ftrace/settings.hpp"
#include "plugins/ftrace/tables.hpp"

#include <set>

namespace gharial::ftrace {

/// The start of the group of each capture's own probes.
constexpr std::string_view own_group_prefix = "gharial_";

struct Probe {
    std::string symbol;
    bool at_return = false;
    std::string filter;
};

/// What the user asked for, in this kernel's terms.
struct Selection {
    Events events; ///< those with an `enable` file
    std::vector<Probe> probes;
    std::set<int> syscalls;
    std::string syscall_filter; ///< for raw_syscalls, which keeps only those
    std::set<std::string> atrace_tags;
    bool markers = false;
    bool printk = false;
    bool graph = false;
};

/// Reads the items of `-e`. It changes nothing in the kernel.
class Selector {
public:
    Selector(const Folder& top, const Settings& settings, const SyscallNames& syscalls);

    /// Why it cannot be recorded; empty if it can.
    std::string add(std::string_view item) { return add(item, 0); }
    Selection finish();

private:
    struct Item {
        std::string group; ///< empty for a bare name
        std::string name;
        std::string filter;
        int depth = 0; ///< in categories
    };

    std::string add(std::string_view text, int depth);
    std::string add_bare(Item item);
    std::string add_category(const Item& item);
    std::string add_events(const Item& item);
    std::string add_syscalls(const Item& item);
    std::string add_probes(const Item& item);
    std::string add_tracer_event(const Item& item);
    std::string add_atrace_tag(const Item& item);

    const Folder& top_;
    const Settings& settings_;
    const SyscallNames& syscall_names_;
    Sections categories_;
    Words groups_;
    Selection selection_;
};

} // namespace gharial::ftrace
