#pragma once

// What the ids in an observer's records stand for.

#include "tools/capture/manifest.hpp"
#include "tools/capture/records.hpp"
#include "tools/symbols/function.hpp"
#include "tools/unwind/stack_end.hpp"

#include <deque>
#include <set>
#include <vector>

namespace gharial::tools {

/// Each is an index into the catalog's list of that name.
using FrameId = std::uint32_t;
using StackId = std::uint32_t;
using ThreadId = std::uint32_t;

/// It has no frames.
constexpr StackId no_stack = 0;

/// A file, where some process had mapped it.
struct MappedRegion {
    std::uint32_t number = 0; ///< its index in the catalog
    std::string path;
    std::string build_id; ///< raw bytes; empty if the capture has none
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t offset = 0;
};

/// An inlined function is a frame of its own, with the address of the frame that holds it.
struct StackFrame {
    FunctionId function = 0;
    /// From FrameDetail::lines on. Null without debug information, and for all but the innermost frame of an address.
    const SourceLine* line = nullptr;
    /// These two with FrameDetail::addresses. A caller's address lies inside its call instruction.
    std::uint64_t address = 0;
    const MappedRegion* region = nullptr; ///< null in the kernel, and outside any map
};

struct Stack {
    std::vector<FrameId> frames; ///< innermost first
    StackEnd end = StackEnd::whole;
};

/// One life of a thread id. The idle task has tid 0.
struct CatalogThread {
    Task task;                ///< the pid is -1 if it is unknown
    std::string name;         ///< as in Report::threads, so never empty
    std::string process_name; ///< empty if it is unknown
};

struct CatalogCounter {
    CounterLabel label;
    std::string provider;
    std::map<std::int32_t, std::string> instance_names; ///< those that its provider named
};

/// It only grows: an id is here before a record uses it, and references to entries hold for as long as it does.
/// Threads that only kernel events name may be renamed until Observer::on_end.
struct Catalog {
    std::vector<std::string> sampled_events; ///< as in the Report
    std::deque<Function> functions;
    std::deque<StackFrame> frames;
    std::deque<Stack> stacks{Stack{}};
    std::deque<CatalogThread> threads;
    std::map<std::int32_t, CatalogCounter> counters; ///< by ValuePlace::key, which is CounterFigures::key too
    std::deque<MappedRegion> regions;
    std::set<SourceLine> lines;

    const Function& function_of(FrameId frame) const { return functions[frames[frame].function]; }

    std::string instance_name(std::int32_t key, std::int32_t instance) const {
        const std::map<std::int32_t, std::string>& names = counters.at(key).instance_names;
        const auto found = names.find(instance);
        return found != names.end() ? found->second : std::to_string(instance);
    }
};

} // namespace gharial::tools
