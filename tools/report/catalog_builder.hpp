#pragma once

#include "tools/report/observer.hpp"
#include "tools/unwind/stack_resolver.hpp"

namespace gharial::tools {

/// Gives out the ids of a catalog. It holds only what it was asked about.
class CatalogBuilder {
public:
    CatalogBuilder(Processes& processes, Symbolizer& symbolizer, FrameDetail detail)
        : processes_(processes), symbolizer_(symbolizer), detail_(detail) {}

    const std::shared_ptr<Catalog>& catalog() const { return catalog_; }

    StackId stack(const CallStack& resolved);
    /// The catalog's copy of one of the symbolizer's; null for null.
    const SourceLine* line(const SourceLine* original);
    ThreadId thread(Task task, Time time) { return thread(processes_.thread_at(task, time), time); }
    /// `life` is an index into Processes::threads().
    ThreadId thread(std::size_t life, Time time);

    /// Once the kernel's events have given their names.
    void rename_threads();

private:
    using FrameKey = std::tuple<FunctionId, const SourceLine*, std::uint64_t, const MappedRegion*>;

    const std::vector<FrameId>* frames_at(const CodeAddress& code);
    const MappedRegion* region_at(const CodeAddress& code);
    void copy_new_functions();

    Processes& processes_;
    Symbolizer& symbolizer_;
    FrameDetail detail_;
    std::shared_ptr<Catalog> catalog_ = std::make_shared<Catalog>();

    AddressCache<const std::vector<FrameId>*> frames_cache_;
    std::set<std::vector<FrameId>> frame_runs_; ///< each is the frames of some address
    std::map<FrameKey, FrameId> frame_ids_;
    std::map<std::tuple<std::size_t, std::uint64_t, std::uint64_t, std::uint64_t>, const MappedRegion*> regions_;
    std::unordered_map<const SourceLine*, const SourceLine*> lines_;
    std::unordered_multimap<std::size_t, StackId> stacks_; ///< by hash
    std::vector<FrameId> frames_in_hand_;
    std::vector<std::optional<ThreadId>> thread_ids_; ///< by life
};

} // namespace gharial::tools
