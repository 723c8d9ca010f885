#include "tools/sampler/call_names.hpp"

#include "core/base/format.hpp"
#include "tools/symbols/symbolizer.hpp"

namespace gharial::tools {

std::optional<FunctionId> CallNames::function(std::int32_t pid, Time time, std::uint64_t address) {
    if (symbolizer_ == nullptr) {
        return std::nullopt;
    }
    const FunctionId id =
        symbolizer_->frames_at({CodeAddress::Space::process, pid, processes_->memory_at(pid, time), address}).back();
    return symbolizer_->functions()[id].name.starts_with('[') ? std::nullopt : std::optional(id);
}

std::string_view CallNames::name(std::int32_t pid, Time time, std::uint64_t address) {
    if (const auto id = function(pid, time, address)) {
        return symbolizer_->functions()[*id].name;
    }
    // The functions of a stripped file stay apart.
    const Mapping* mapping = processes_ != nullptr ? processes_->memory_at(pid, time).find(address) : nullptr;
    if (mapping == nullptr) {
        return unnamed_ = core::formatted("{:#x}", address);
    }
    const std::string& path = processes_->files()[mapping->file].path;
    return unnamed_ = core::formatted("{}+{:#x}", path.substr(path.rfind('/') + 1),
                                      address - mapping->start + mapping->offset);
}

} // namespace gharial::tools
