#include "tools/report/annotation_tally.hpp"

namespace gharial::tools {

void AnnotationTally::on_marker(const Marker& marker) {
    if (!context_.selection.has_span({.time = marker.time, .task = marker.task})) {
        return;
    }
    if (marker.image) {
        images_.push_back(
            {marker.time, marker.task, std::string(marker.text), image_format(*marker.image), marker.image->size()});
    } else {
        auto known = markers_.find(marker.text);
        if (known == markers_.end()) {
            known = markers_.emplace(marker.text, MarkerFigures{.first = marker.time, .last = marker.time}).first;
        }
        MarkerFigures& figures = known->second;
        ++figures.count;
        figures.first = std::min(figures.first, marker.time);
        figures.last = std::max(figures.last, marker.time);
    }
    if (context_.wanted.markers) {
        context_.observer.on_marker(
            marker, marker.task.tid > 0 ? std::optional(context_.ids.thread(marker.task, marker.time)) : std::nullopt);
    }
}

void AnnotationTally::finish(Report& report) {
    while (!markers_.empty()) {
        auto entry = markers_.extract(markers_.begin());
        entry.mapped().text = std::move(entry.key());
        report.markers.push_back(std::move(entry.mapped()));
    }
    std::stable_sort(report.markers.begin(), report.markers.end(), [](const MarkerFigures& a, const MarkerFigures& b) {
        return std::tie(b.count, a.first) < std::tie(a.count, b.first);
    });
    report.images = std::move(images_);
    std::stable_sort(report.images.begin(), report.images.end(),
                     [](const ImageFigures& a, const ImageFigures& b) { return a.time < b.time; });
}

} // namespace gharial::tools
