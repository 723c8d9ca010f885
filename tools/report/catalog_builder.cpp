#include "tools/report/catalog_builder.hpp"

namespace gharial::tools {

StackId CatalogBuilder::stack(const CallStack& resolved) {
    frames_in_hand_.clear();
    for (const CodeAddress& code : resolved.addresses) {
        for (const FrameId frame : *frames_cache_.get(code, [&] { return frames_at(code); })) {
            frames_in_hand_.push_back(frame);
        }
    }
    const std::size_t hash = std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(frames_in_hand_.data()), frames_in_hand_.size() * sizeof(FrameId)});
    for (auto [entry, end] = stacks_.equal_range(hash); entry != end; ++entry) {
        if (const Stack& known = catalog_->stacks[entry->second];
            known.end == resolved.end && known.frames == frames_in_hand_) {
            return entry->second;
        }
    }
    const auto id = static_cast<StackId>(catalog_->stacks.size());
    catalog_->stacks.push_back({frames_in_hand_, resolved.end});
    stacks_.emplace(hash, id);
    return id;
}

const std::vector<FrameId>* CatalogBuilder::frames_at(const CodeAddress& code) {
    StackFrame frame;
    if (detail_ != FrameDetail::functions) {
        frame.line = line(symbolizer_.line_at(code));
    }
    if (detail_ == FrameDetail::addresses) {
        frame.address = code.address;
        frame.region = region_at(code);
    }
    std::vector<FrameId> run;
    for (const FunctionId function : symbolizer_.frames_at(code)) {
        frame.function = function;
        const auto [entry, is_new] = frame_ids_.try_emplace({function, frame.line, frame.address, frame.region},
                                                            static_cast<FrameId>(catalog_->frames.size()));
        if (is_new) {
            catalog_->frames.push_back(frame);
        }
        run.push_back(entry->second);
        frame.line = nullptr;
    }
    copy_new_functions();
    return &*frame_runs_.insert(std::move(run)).first;
}

const MappedRegion* CatalogBuilder::region_at(const CodeAddress& code) {
    const Mapping* mapping = code.memory.find(code.address);
    if (mapping == nullptr) {
        return nullptr;
    }
    const MappedRegion*& region = regions_[{mapping->file, mapping->start, mapping->end, mapping->offset}];
    if (region == nullptr) {
        const MappedFile& file = processes_.files()[mapping->file];
        const auto number = static_cast<std::uint32_t>(catalog_->regions.size());
        region = &catalog_->regions.emplace_back(
            MappedRegion{number, file.path, file.build_id, mapping->start, mapping->end, mapping->offset});
    }
    return region;
}

const SourceLine* CatalogBuilder::line(const SourceLine* original) {
    if (original == nullptr) {
        return nullptr;
    }
    const SourceLine*& copy = lines_[original];
    if (copy == nullptr) {
        copy = &*catalog_->lines.insert(*original).first;
        copy_new_functions();
    }
    return copy;
}

void CatalogBuilder::copy_new_functions() {
    const std::vector<Function>& known = symbolizer_.functions();
    for (std::size_t id = catalog_->functions.size(); id < known.size(); ++id) {
        catalog_->functions.push_back(known[id]);
    }
}

ThreadId CatalogBuilder::thread(std::size_t life, Time time) {
    thread_ids_.resize(std::max(thread_ids_.size(), life + 1));
    std::optional<ThreadId>& id = thread_ids_[life];
    if (!id) {
        const Task task = processes_.threads()[life].task;
        id = static_cast<ThreadId>(catalog_->threads.size());
        catalog_->threads.push_back({task, processes_.thread_name(life), processes_.process_name(task.pid, time)});
    }
    return *id;
}

void CatalogBuilder::rename_threads() {
    for (std::size_t life = 0; life < thread_ids_.size(); ++life) {
        if (const std::optional<ThreadId> id = thread_ids_[life]) {
            CatalogThread& thread = catalog_->threads[*id];
            if (std::string name = processes_.thread_name(life); name != thread.name) {
                thread.name = std::move(name);
            }
            if (thread.process_name.empty()) {
                thread.process_name = processes_.task_name(thread.task.pid);
            }
        }
    }
}

} // namespace gharial::tools
