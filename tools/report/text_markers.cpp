#include "tools/report/quantity.hpp"
#include "tools/report/text_sections.hpp"

namespace gharial::tools {

void add_markers_text(const Report& report, TextPage& page) {
    TextTable markers(
        {{"Count", number_column}, {"First", number_column}, {"Last", number_column}, {"Text", text_column}});
    const std::size_t marker_rows = page.shown(report.markers.size());
    for (const MarkerFigures& marker : std::span(report.markers).first(marker_rows)) {
        markers.add({std::to_string(marker.count), duration_text(marker.first), duration_text(marker.last),
                     marker.text.empty() ? "(no text)" : marker.text});
    }
    page.add_table("Markers", markers, marker_rows, report.markers.size());

    TextTable images(
        {{"Time", number_column}, {"Size", number_column}, {"Format", text_column}, {"Text", text_column}});
    const std::size_t image_rows = page.shown(report.images.size());
    for (const ImageFigures& image : std::span(report.images).first(image_rows)) {
        images.add({duration_text(image.time), quantity_text(static_cast<double>(image.bytes), "B"),
                    std::string(image.format), image.text});
    }
    page.add_table("Images", images, image_rows, report.images.size());
}

} // namespace gharial::tools
