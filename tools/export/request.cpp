#include "tools/export/request.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"

namespace gharial::tools {

void require_off_cpu(const Report& report, const std::string& capture) {
    if (!report.off_cpu) {
        throw core::Error(capture + " has no off-CPU time; record it with --off-cpu");
    }
}

std::vector<std::string> caveats_of(const Report& report) {
    std::vector<std::string> lines = report.warnings;
    if (report.lost == 0) {
        return lines;
    }
    std::vector<std::string> parts;
    LossCounts unowned = report.lost_by_cause;
    for (const ProviderFigures& provider : report.providers) {
        for (const auto& [cause, count] : provider.lost_by_cause) {
            parts.push_back(core::formatted("{} of {} ({})", count, provider.name, cause));
            unowned[cause] -= count;
        }
    }
    for (const auto& [cause, count] : unowned) {
        if (count != 0) {
            parts.push_back(core::formatted("{} ({})", count, cause));
        }
    }
    lines.push_back(core::formatted("{} records were lost while recording: {}", report.lost, core::join(parts, ", ")));
    return lines;
}

} // namespace gharial::tools
