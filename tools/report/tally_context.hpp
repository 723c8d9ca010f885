#pragma once

#include "tools/report/catalog_builder.hpp"
#include "tools/report/selection.hpp"

namespace gharial::tools {

/// What the tallies of one analysis share. Each tells the observer what it counts, so that the two agree.
struct TallyContext {
    const Capture& capture;
    Processes& processes;
    const Selection& selection;
    Observer& observer;
    Interests wanted;
    CatalogBuilder& ids;
};

} // namespace gharial::tools
