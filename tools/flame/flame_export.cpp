#include "tools/flame/flame_export.hpp"

#include "tools/flame/flame_graph.hpp"
#include "tools/output/output_file.hpp"

namespace gharial::tools {
namespace {

template <typename Render>
std::vector<std::string> export_stacks(const ExportRequest& request, Render render) {
    OutputFile file(request.output);
    const StackProfile profile = collect_stacks(request.capture, request.analysis, request.off_cpu);
    file.write(render(profile));
    file.commit();
    std::vector<std::string> warnings = caveats_of(profile.report);
    if (profile.entries.empty()) {
        warnings.emplace_back(request.off_cpu ? "there are no waits to show" : "there are no samples to show");
    }
    return warnings;
}

} // namespace

std::vector<std::string> export_folded(const ExportRequest& request) {
    return export_stacks(request, folded_stacks);
}

std::vector<std::string> export_svg(const ExportRequest& request) {
    return export_stacks(request, [&](const StackProfile& profile) { return flame_graph(profile, request.capture); });
}

} // namespace gharial::tools
