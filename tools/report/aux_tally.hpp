#pragma once

#include "tools/capture/sink.hpp"
#include "tools/report/report.hpp"

namespace gharial::tools {

/// How much aux data, such as SPE's, the capture holds.
class AuxTally final : public Sink {
public:
    void on_aux(const AuxRecord& notice) override {
        ++figures_.records;
        figures_.truncated += notice.truncated ? 1 : 0;
    }
    void on_aux_data(std::string_view bytes) override { figures_.bytes += bytes.size(); }

    void finish(Report& report) const { report.aux = figures_; }

private:
    AuxFigures figures_;
};

} // namespace gharial::tools
