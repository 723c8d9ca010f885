#include "tools/export/pprof_tables.hpp"

#include "tools/capture/build_id.hpp"
#include "tools/export/pprof_fields.hpp"

namespace gharial::tools {
namespace {

constexpr std::uint64_t kernel_mapping_id = 1;
constexpr std::uint64_t first_region_id = 2;

} // namespace

PprofTables::PprofTables(const Catalog& catalog, GzipFile& file) : catalog_(catalog), file_(file) {
    string("");
}

void PprofTables::write(std::uint32_t field, const ProtoMessage& message) {
    file_.write(ProtoMessage().message(field, message).bytes());
}

std::uint64_t PprofTables::string(std::string_view text) {
    auto found = strings_.find(text);
    if (found == strings_.end()) {
        found = strings_.emplace(text, strings_.size()).first;
        file_.write(ProtoMessage().text(pprof::profile::string_table, text).bytes());
    }
    return found->second;
}

// With no system name beside it, pprof leaves the name as it is.
std::uint64_t PprofTables::function(std::string_view name, std::string_view binary, std::string_view file) {
    const auto [entry, is_new] =
        functions_.try_emplace({string(name), string(binary), string(file)}, functions_.size() + 1);
    if (is_new) {
        write(pprof::profile::function, ProtoMessage()
                                            .number(pprof::function::id, entry->second)
                                            .number(pprof::function::name, string(name))
                                            .number(pprof::function::filename, string(file)));
    }
    return entry->second;
}

std::uint64_t PprofTables::location(std::span<const FrameId> frames) {
    const auto [entry, is_new] = locations_.try_emplace({frames.begin(), frames.end()}, locations_.size() + 1);
    if (!is_new) {
        return entry->second;
    }
    ProtoMessage message;
    message.number(pprof::location::id, entry->second);
    if (frames.empty()) {
        message.message(pprof::location::line,
                        ProtoMessage().number(pprof::line::function_id, function("[no stack]", "", "")));
    } else if (const StackFrame& frame = catalog_.frames[frames.back()]; frame.region != nullptr) {
        regions_.insert(frame.region->number);
        message.number(pprof::location::mapping_id, first_region_id + frame.region->number)
            .number(pprof::location::address, frame.address);
    } else if (catalog_.functions[frame.function].in_kernel) {
        kernel_.start = std::min(kernel_.start, frame.address);
        kernel_.end = std::max(kernel_.end, frame.address + 1);
        message.number(pprof::location::mapping_id, kernel_mapping_id).number(pprof::location::address, frame.address);
    }
    for (const FrameId id : frames) {
        const Function& named = catalog_.function_of(id);
        const SourceLine* line = catalog_.frames[id].line;
        const std::string_view file = line != nullptr ? line->file : std::string_view();
        message.message(pprof::location::line,
                        ProtoMessage()
                            .number(pprof::line::function_id, function(named.name, named.binary, file))
                            .number(pprof::line::number, line != nullptr ? line->number : 0));
    }
    write(pprof::profile::location, message);
    return entry->second;
}

std::vector<std::uint64_t> PprofTables::locations(StackId stack) {
    const std::span<const FrameId> frames = catalog_.stacks[stack].frames;
    if (frames.empty()) {
        return {location({})};
    }
    std::vector<std::uint64_t> ids;
    for (std::size_t first = 0, last = 0; last < frames.size(); ++last) {
        if (!catalog_.function_of(frames[last]).inlined || last + 1 == frames.size()) {
            ids.push_back(location(frames.subspan(first, last + 1 - first)));
            first = last + 1;
        }
    }
    return ids;
}

// Each says that it has its symbols, or pprof would take them from whatever file has that path here.
void PprofTables::write_mapping(std::uint64_t id, const MappedRegion& region) {
    write(pprof::profile::mapping, ProtoMessage()
                                       .number(pprof::mapping::id, id)
                                       .number(pprof::mapping::memory_start, region.start)
                                       .number(pprof::mapping::memory_limit, region.end)
                                       .number(pprof::mapping::file_offset, region.offset)
                                       .number(pprof::mapping::filename, string(region.path))
                                       .number(pprof::mapping::build_id, string(hexadecimal(region.build_id)))
                                       .number(pprof::mapping::has_functions, true)
                                       .number(pprof::mapping::has_filenames, true)
                                       .number(pprof::mapping::has_line_numbers, true)
                                       .number(pprof::mapping::has_inline_frames, true));
}

void PprofTables::finish() {
    // pprof names a profile after its first mapping.
    std::vector<std::uint32_t> numbers(regions_.begin(), regions_.end());
    std::stable_partition(numbers.begin(), numbers.end(), [&](std::uint32_t number) {
        const std::string& path = catalog_.regions[number].path;
        return path.starts_with('/') && !path.starts_with("//") && path.find(".so") == std::string::npos;
    });
    for (const std::uint32_t number : numbers) {
        write_mapping(first_region_id + number, catalog_.regions[number]);
    }
    if (kernel_.start != ~std::uint64_t{0} || kernel_.end != 0) {
        write_mapping(kernel_mapping_id, kernel_);
    }
}

} // namespace gharial::tools
