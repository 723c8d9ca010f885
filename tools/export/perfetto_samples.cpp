#include "tools/export/perfetto_samples.hpp"

#include "tools/export/perfetto_fields.hpp"

namespace gharial::tools {
namespace {

bool is_first_use(std::vector<bool>& used, std::size_t index) {
    used.resize(std::max(used.size(), index + 1));
    const bool is_first = !used[index];
    used[index] = true;
    return is_first;
}

} // namespace

std::uint64_t PerfettoSamples::mapping(const std::string& binary) {
    using namespace perfetto::interned;
    const auto [entry, is_new] = mappings_.try_emplace(binary, mappings_.size() + 1);
    if (is_new) {
        // The reader puts a slash in front.
        const std::string_view path = std::string_view(binary).substr(binary.starts_with('/') ? 1 : 0);
        packets_.intern(mapping_paths, entry->second, path == "[kernel]" ? "kernel" : path);
        packets_.intern(mappings, ProtoMessage().number(iid, entry->second).number(mapping_path, entry->second));
    }
    return entry->second;
}

std::uint64_t PerfettoSamples::frame(FunctionId function) {
    using namespace perfetto::interned;
    const std::uint64_t id = std::uint64_t{function} + 1;
    if (is_first_use(sent_functions_, function)) {
        const Function& named = catalog_.functions[function];
        packets_.intern(function_names, id, named.name);
        // Readers tell frames apart by their addresses, so each function needs one of its own.
        packets_.intern(frames, ProtoMessage()
                                    .number(iid, id)
                                    .number(frame_function_name, id)
                                    .number(frame_mapping, mapping(named.binary))
                                    .number(frame_rel_pc, id));
    }
    return id;
}

std::uint64_t PerfettoSamples::callstack(StackId stack) {
    using namespace perfetto::interned;
    const std::uint64_t id = std::uint64_t{stack} + 1;
    if (is_first_use(sent_stacks_, stack)) {
        ProtoMessage entry;
        entry.number(iid, id);
        const std::vector<FrameId>& innermost_first = catalog_.stacks[stack].frames;
        for (auto each = innermost_first.rbegin(); each != innermost_first.rend(); ++each) {
            entry.number(callstack_frame, frame(catalog_.frames[*each].function));
        }
        packets_.intern(callstacks, entry);
    }
    return id;
}

void PerfettoSamples::add(const ProfileSample& sample) {
    using namespace perfetto::perf_sample;
    const Stack& stack = catalog_.stacks[sample.stack];
    const Task task = catalog_.threads[sample.thread].task;
    message_.clear()
        .number(cpu, static_cast<std::uint32_t>(sample.cpu))
        .number(pid, task.tid <= 0  ? 0
                     : task.pid > 0 ? task.pid
                                    : task.tid)
        .number(tid, std::max(task.tid, 0))
        .number(callstack_iid, callstack(sample.stack))
        .number(cpu_mode, catalog_.function_of(stack.frames.front()).in_kernel ? Mode::kernel : Mode::user)
        .number(timebase_count, totals_[sample.cpu] += sample.period);
    switch (stack.end) {
    case StackEnd::whole: break;
    case StackEnd::depth_limit: message_.number(unwind_error, UnwindError::too_deep); break;
    case StackEnd::stack_copy: message_.number(unwind_error, UnwindError::memory_invalid); break;
    case StackEnd::no_rule: message_.number(unwind_error, UnwindError::unwind_info); break;
    }
    packets_.write(sample.time, perfetto::packet::perf_sample, message_);
}

} // namespace gharial::tools
