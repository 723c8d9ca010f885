#include "tools/capture/attrs_frame.hpp"

#include "core/apc/format.hpp"
#include "core/base/format.hpp"

#include <gharial/parse.hpp>
#include <linux/perf_event.h>

namespace gharial::tools {
namespace {

void decode_event_attr(Cursor& frame, Pass& pass) {
    Cursor head = frame;
    head.u32();
    const std::uint32_t size = head.u32();
    if (size < PERF_ATTR_SIZE_VER0) {
        throw Malformed(core::formatted("a perf_event_attr cannot be {} bytes long", size));
    }
    perf_event_attr attr{};
    std::memcpy(&attr, frame.take(size).data(), std::min<std::size_t>(size, sizeof attr));
    pass.sinks.send(&Sink::on_event, PerfEvent{.key = frame.p32(),
                                               .type = attr.type,
                                               .config = attr.config,
                                               .period = attr.sample_period,
                                               .sample_type = attr.sample_type,
                                               .read_format = attr.read_format,
                                               .branch_sample_type = attr.branch_sample_type,
                                               .user_register_mask = attr.sample_regs_user,
                                               .max_stack = attr.sample_max_stack,
                                               .has_switch_records = attr.context_switch != 0,
                                               .inherit = attr.inherit != 0,
                                               .sample_id_all = attr.sample_id_all != 0,
                                               .period_is_frequency = attr.freq != 0});
}

void decode_keys(Cursor& frame, Pass& pass) {
    for (std::size_t left = frame.count(); left > 0; --left) {
        const auto id = static_cast<std::uint64_t>(frame.p64());
        pass.sinks.send(&Sink::on_event_id, id, frame.p32());
    }
}

// Keys, then what read() gave for their group, which holds the ids.
void decode_old_keys(Cursor& frame, Pass& pass) {
    std::vector<std::int32_t> keys;
    for (std::size_t left = frame.count(); left > 0; --left) {
        keys.push_back(frame.p32());
    }
    const auto leader = keys.empty() ? pass.index.events().end() : pass.index.events().find(keys.front());
    if (leader == pass.index.events().end()) {
        throw Malformed("a keys message does not start with a known event");
    }
    const std::uint64_t format = leader->second.read_format;
    frame.take_array(1 + std::popcount(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)), 8);
    const bool is_group = (format & PERF_FORMAT_GROUP) != 0;
    keys.resize(is_group ? keys.size() : 1);
    for (const std::int32_t key : keys) {
        frame.take(is_group ? 8 : 0);
        pass.sinks.send(&Sink::on_event_id, frame.u64(), key);
    }
}

void decode_maps(Cursor& frame, Pass& pass) {
    const std::int32_t pid = frame.p32();
    frame.p32();
    std::string_view lines = frame.cstr();
    while (pass.depth != Depth::declarations && !lines.empty()) {
        std::string_view line = take_line(lines);
        const auto start = to_unsigned(take_until(line, '-'), 16);
        const auto end = to_unsigned(take_word(line), 16);
        const bool executable = take_word(line).find('x') != std::string_view::npos;
        const auto offset = to_unsigned(take_word(line), 16);
        take_word(line); // the device
        const auto inode = to_unsigned(take_word(line));
        if (executable && start && end && offset && inode) {
            pass.sinks.send(
                &Sink::on_map,
                MapRecord{
                    .pid = pid, .start = *start, .end = *end, .offset = *offset, .inode = *inode, .path = trim(line)});
        }
    }
}

void decode_thread(Cursor& frame, Pass& pass) {
    const Task task{frame.p32(), frame.p32()};
    frame.cstr(); // the executable, which the maps name too
    pass.sinks.send(&Sink::on_name, NameRecord{.task = task, .name = frame.cstr()});
}

void decode_core_values(Cursor& frame, Pass& pass) {
    const Time time = pass.saw(frame.p64());
    for (std::int32_t core = frame.p32(); core != -1; core = frame.p32()) {
        const ValuePlace place{.time = time, .key = frame.p32(), .instance = core};
        pass.sinks.send(&Sink::on_value, place, Number(frame.p64()));
    }
}

} // namespace

void decode_attrs_frame(Cursor& frame, Pass& pass) {
    using Message = apc::AttrsMessage;
    frame.p32(); // a core number that is always 0
    while (!frame.empty()) {
        const std::int32_t code = frame.p32();
        switch (static_cast<Message>(code)) {
        case Message::event_attr: decode_event_attr(frame, pass); break;
        case Message::keys: decode_keys(frame, pass); break;
        case Message::keys_old: decode_old_keys(frame, pass); break;
        case Message::format: pass.sinks.send(&Sink::on_trace_format, frame.cstr()); break;
        case Message::maps: decode_maps(frame, pass); break;
        case Message::comm: decode_thread(frame, pass); break;
        case Message::online_cpu:
        case Message::offline_cpu:
            pass.saw(frame.p64());
            frame.p32();
            break;
        case Message::kallsyms: pass.sinks.send(&Sink::on_kernel_symbols, frame.cstr()); break;
        case Message::counters: decode_core_values(frame, pass); break;
        case Message::header_page: pass.sinks.send(&Sink::on_trace_page_header, frame.cstr()); break;
        case Message::header_event: frame.cstr(); break;
        case Message::metric_event_key: frame.skip_packed(4); break;
        case Message::kernel_build_id: pass.sinks.send(&Sink::on_kernel_build_id, frame.str()); break;
        case Message::module_build_id:
            frame.str();
            frame.str();
            break;
        default: throw Malformed(core::formatted("there is no perf attributes message {}", code));
        }
    }
}

} // namespace gharial::tools
