#include "tools/trace/event_kinds.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {
namespace {

PageLayout page_layout_of(const CaptureIndex& index) {
    constexpr std::uint64_t largest_page = 1U << 24U;
    PageLayout layout;
    std::uint64_t size = index.summary().value_or(Summary{}).page_size;
    const TraceFormat header{.fields = parse_trace_fields(index.trace_page_header())};
    const TraceField* commit = header.find("commit");
    const TraceField* data = header.find("data");
    if (commit != nullptr && data != nullptr && (commit->size == 4 || commit->size == 8) && commit->offset >= 8 &&
        data->offset >= commit->offset + commit->size && data->offset < 256) {
        layout = {
            .commit_offset = commit->offset, .long_size = commit->size, .data_offset = data->offset, .is_guess = false};
        size = data->offset + data->size;
    }
    size = to_unsigned(index.attribute("ftrace.page_size")).value_or(size);
    if (size >= 512 && size <= largest_page) {
        layout.size = static_cast<std::size_t>(size);
    } else {
        layout.is_guess = true;
    }
    return layout;
}

/// A format file does not name its group, and gatord does not either.
std::string_view usual_group(std::string_view name) {
    using Entry = std::pair<std::string_view, std::string_view>;
    // clang-format off
    static constexpr Entry names[] = {
        {"sys_enter", "raw_syscalls"}, {"sys_exit", "raw_syscalls"}, {"print", "ftrace"}, {"bprint", "ftrace"},
        {"bputs", "ftrace"}, {"function", "ftrace"}, {"kernel_stack", "ftrace"}, {"user_stack", "ftrace"},
        {"raw_data", "ftrace"}, {"kmalloc", "kmem"}, {"kfree", "kmem"}, {"rss_stat", "kmem"}};
    static constexpr Entry prefixes[] = {
        {"sched_", "sched"}, {"sys_enter_", "syscalls"}, {"sys_exit_", "syscalls"}, {"funcgraph_", "ftrace"},
        {"irq_handler_", "irq"}, {"softirq_", "irq"}, {"tasklet_", "irq"}, {"cpu_frequency", "power"},
        {"cpu_idle", "power"}, {"clock_", "power"}, {"clk_", "clk"}, {"block_", "block"}, {"ext4_", "ext4"},
        {"f2fs_", "f2fs"}, {"net_dev_", "net"}, {"netif_", "net"}, {"workqueue_", "workqueue"}, {"task_", "task"},
        {"signal_", "signal"}, {"timer_", "timer"}, {"hrtimer_", "timer"}, {"ipi_", "ipi"}, {"kmem_", "kmem"},
        {"mm_page_", "kmem"}, {"mm_vmscan_", "vmscan"}, {"mm_filemap_", "filemap"}, {"binder_", "binder"},
        {"mali_", "mali"}, {"gator_", "gator"}};
    // clang-format on
    for (const auto& [whole, group] : names) {
        if (name == whole) {
            return group;
        }
    }
    for (const auto& [prefix, group] : prefixes) {
        if (name.starts_with(prefix)) {
            return group;
        }
    }
    return {};
}

void assign_role(EventKind& kind) {
    using Entry = std::pair<std::string_view, EventRole>;
    static constexpr Entry roles[] = {{"sched/sched_switch", EventRole::task_switch},
                                      {"sched/sched_waking", EventRole::task_wake},
                                      {"sched/sched_wakeup", EventRole::task_wake},
                                      {"sched/sched_wakeup_new", EventRole::task_wake},
                                      {"task/task_rename", EventRole::task_rename},
                                      {"irq/irq_handler_entry", EventRole::interrupt_entry},
                                      {"irq/irq_handler_exit", EventRole::interrupt_exit},
                                      {"irq/softirq_entry", EventRole::softirq_entry},
                                      {"irq/softirq_exit", EventRole::softirq_exit},
                                      {"raw_syscalls/sys_enter", EventRole::syscall_entry},
                                      {"raw_syscalls/sys_exit", EventRole::syscall_exit},
                                      {"ftrace/funcgraph_exit", EventRole::function_return},
                                      {"ftrace/print", EventRole::marker},
                                      {"ftrace/kernel_stack", EventRole::stack},
                                      {"ftrace/user_stack", EventRole::stack}};
    for (const auto& [path, role] : roles) {
        kind.role = kind.path == path ? role : kind.role;
    }
    const auto try_family = [&](std::string_view start, std::string_view end, EventRole role) {
        if (kind.path.size() > start.size() + end.size() && kind.path.starts_with(start) && kind.path.ends_with(end)) {
            kind.role = role;
            kind.subject = kind.path.substr(start.size(), kind.path.size() - start.size() - end.size());
        }
    };
    try_family("syscalls/sys_enter_", "", EventRole::syscall_entry);
    try_family("syscalls/sys_exit_", "", EventRole::syscall_exit);
    try_family("irq_vectors/", "_entry", EventRole::interrupt_entry);
    try_family("irq_vectors/", "_exit", EventRole::interrupt_exit);
}

} // namespace

std::vector<std::string_view> attribute_items(const CaptureIndex& index, const std::string& name, char separator) {
    std::vector<std::string_view> items;
    std::string_view part = index.attribute(name);
    for (int next = 2; !part.empty(); part = index.attribute(name + '.' + std::to_string(next++))) {
        while (!part.empty()) {
            items.push_back(take_until(part, separator));
        }
    }
    return items;
}

EventKinds::EventKinds(const Capture& capture) : capture_(capture), pages_(page_layout_of(capture.index())) {
    constexpr std::string_view group_prefix = "ftrace.group.";
    for (const auto& [name, value] : capture.index().attributes()) {
        for (std::string_view ids = value; name.starts_with(group_prefix) && !ids.empty();) {
            if (const auto id = to_unsigned(take_until(ids, ','))) {
                std::string_view group = std::string_view(name).substr(group_prefix.size(), 256);
                stated_groups_[*id] = take_until(group, '.'); // a long list goes on in GROUP.2
            }
        }
    }
    // A damaged format must not decide for the rest, so the commonest place wins.
    const auto commonest = [&](std::string_view name) {
        std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> votes;
        TraceField winner{.shape = TraceField::Shape::array};
        std::size_t most = 0;
        for (const auto& [id, format] : capture.index().trace_formats()) {
            if (const TraceField* field = format.find(name)) {
                if (const std::size_t count = ++votes[{field->offset, field->size}]; count > most) {
                    most = count;
                    winner = *field;
                }
            }
        }
        return winner;
    };
    type_field_ = commonest("common_type");
    tid_field_ = commonest("common_pid");
    for (const auto& [id, format] : capture.index().trace_formats()) {
        by_id_[id] = &add(format);
    }
}

std::string EventKinds::group_of(const TraceFormat& format) const {
    if (const auto stated = stated_groups_.find(format.id); stated != stated_groups_.end() && !format.text.empty()) {
        return stated->second;
    }
    const auto& groups = capture_.manifest().tracepoint_groups;
    const auto described = groups.find(format.name);
    return described != groups.end() ? described->second : std::string(usual_group(format.name));
}

const EventKind& EventKinds::add(TraceFormat format) {
    EventKind kind{.number = kinds_.size(), .group = group_of(format), .name = format.name};
    std::string_view probe = capture_.index().attribute("ftrace.probe." + std::to_string(format.id));
    if (const std::string_view side = take_word(probe); !trim(probe).empty() && !format.text.empty()) {
        kind.role = side == "return" ? EventRole::probe_return : EventRole::probe_entry;
        kind.group = side == "return" ? "kretprobes" : "kprobes";
        kind.name = kind.subject = trim(probe).substr(0, 256);
    }
    kind.path = kind.group.empty() ? kind.name : kind.group + '/' + kind.name;
    assign_role(kind);
    for (TraceField& field : format.fields) {
        field.item_size = field.item_size != 0 ? field.item_size : static_cast<std::uint32_t>(pages_.long_size);
        if (field.shape == TraceField::Shape::integer) {
            kind.least_size = std::max<std::size_t>(kind.least_size, field.offset + field.size);
        } else if (kind.role == EventRole::stack && field.place == TraceField::Place::fixed) {
            field.place = TraceField::Place::rest; // the format admits to only the first eight frames
        }
    }
    kind.format = std::move(format);
    const EventKind& added = kinds_.emplace_back(std::move(kind));
    by_name_.emplace(added.format.name, &added);
    return added;
}

const EventKind* EventKinds::of_record(std::string_view record) const {
    const auto id = type_field_.integer_in(record);
    const auto found = id ? by_id_.find(static_cast<std::uint64_t>(*id)) : by_id_.end();
    return found == by_id_.end() ? nullptr : found->second;
}

const EventKind& EventKinds::with_id(std::uint64_t id) {
    const EventKind*& kind = by_id_[id];
    kind = kind != nullptr ? kind : &add({.id = id, .name = std::to_string(id)});
    return *kind;
}

const EventKind* EventKinds::with_name(std::string_view name) {
    constexpr std::size_t most_kinds = 65536;
    if (const auto found = by_name_.find(name); found != by_name_.end()) {
        return found->second;
    }
    return kinds_.size() < most_kinds ? &add({.name = std::string(name)}) : nullptr;
}

std::int32_t EventKinds::tid_in(std::string_view record) const {
    return static_cast<std::int32_t>(tid_field_.integer_in(record).value_or(-1));
}

} // namespace gharial::tools
