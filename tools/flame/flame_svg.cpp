#include "tools/flame/flame_svg.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "flame_script.hpp"
#include "tools/output/markup.hpp"

#include <algorithm>
#include <numeric>

namespace gharial::tools {
namespace {

// The script reads these from the file.
constexpr int page_width = 1200;
constexpr int margin = 10;
constexpr int graph_width = page_width - 2 * margin;
constexpr double letter_width = 6.7;
constexpr int label_indent = 3;

constexpr int row_height = 17;
constexpr int line_height = 18;
/// More would make a browser slow.
constexpr std::size_t most_frames = 20'000;

constexpr std::string_view style_sheet = R"(
text { font: 11px "DejaVu Sans Mono", Menlo, monospace; fill: #111; white-space: pre }
#heading { font-size: 16px; font-weight: bold }
#frames text { pointer-events: none }
#frames g:hover rect { stroke: #111 }
.outlined { stroke: #111; stroke-dasharray: 3 2 }
.zoomable g { cursor: pointer }
.caller { opacity: 0.55 }
.match rect { fill: #e879f9 }
.hidden { display: none }
input, button { font: 12px sans-serif; margin-left: 6px }
)";

/// As much of a text as fits in `width`, ready for XML.
std::string fitted_label(std::string_view text, double width, double letter = letter_width) {
    constexpr double fewest_letters = 3;
    const double room = (width - 2 * label_indent) / letter;
    if (room < fewest_letters) {
        return {};
    }
    const std::string printable = core::printable(text);
    std::size_t letters = 0;
    std::size_t last_start = 0;
    for (std::size_t offset = 0; offset < printable.size(); ++offset) {
        if ((printable[offset] & 0xc0) == 0x80) {
            continue;
        }
        if (static_cast<double>(++letters) > room) {
            return markup_escaped(printable.substr(0, last_start)) + "…";
        }
        last_start = offset;
    }
    return markup_escaped(printable);
}

std::string rectangle(double x, int y, double width, FramePaint paint) {
    return core::formatted(R"(<rect x="{:.2f}" y="{}" width="{:.2f}" height="{}" fill="#{:06x}"{}/>)", x, y, width,
                           row_height - 1, paint.colour, paint.outlined ? R"( class="outlined")" : "");
}

class FlameDrawing {
public:
    FlameDrawing(const FlameTree& tree, const FlameLegend& legend) : tree_(tree), legend_(legend) {
        const std::vector<Box> boxes = laid_out();
        add_heading(boxes.size());
        add_key();
        add_frames(boxes);
    }

    std::string document() const {
        const int height = y_ + margin;
        return core::formatted(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">
<title>{2}</title>
<style>{3}</style>
<rect width="{0}" height="{1}" fill="#fff"/>
{4}<script><![CDATA[
{5}]]></script>
</svg>
)",
                               page_width, height, markup_escaped(core::printable(legend_.heading)), style_sheet, body_,
                               flame_script);
    }

private:
    struct Box {
        std::size_t node = 0;
        int depth = 0;
        double start = 0; ///< from 0 to 1
    };

    /// From 0 to 1.
    double width_of(std::size_t node) const {
        const auto scaled = [&](const FlameTree::Node& of) {
            return static_cast<double>(of.weights[0]) * legend_.scales[0] +
                   static_cast<double>(of.weights[1]) * legend_.scales[1];
        };
        const double all = scaled(tree_.nodes().front());
        return all > 0 ? scaled(tree_.nodes()[node]) / all : 1;
    }

    /// The widest nodes, by parent. A parent is never narrower or later than its child, so it is among them too.
    std::map<std::size_t, std::vector<std::size_t>> shown_children() const {
        std::vector<std::size_t> nodes(tree_.nodes().size() - 1);
        std::iota(nodes.begin(), nodes.end(), 1);
        if (nodes.size() >= most_frames) {
            std::nth_element(
                nodes.begin(), nodes.begin() + most_frames - 1, nodes.end(),
                [&](std::size_t a, std::size_t b) { return std::pair(-width_of(a), a) < std::pair(-width_of(b), b); });
            nodes.resize(most_frames - 1);
        }
        std::sort(nodes.begin(), nodes.end(), [&](std::size_t a, std::size_t b) {
            const FlameTree::Frame& left = tree_.frame_of(tree_.nodes()[a]);
            const FlameTree::Frame& right = tree_.frame_of(tree_.nodes()[b]);
            return std::tie(left.name, left.kind) < std::tie(right.name, right.kind);
        });
        std::map<std::size_t, std::vector<std::size_t>> children;
        for (const std::size_t node : nodes) {
            children[tree_.nodes()[node].parent].push_back(node);
        }
        return children;
    }

    /// Each box is followed by those under it, which the script relies on.
    std::vector<Box> laid_out() const {
        auto children = shown_children();
        std::vector<Box> boxes;
        for (std::vector<Box> waiting(1); !waiting.empty();) {
            const Box box = boxes.emplace_back(waiting.back());
            waiting.pop_back();
            const auto earlier = static_cast<std::ptrdiff_t>(waiting.size());
            double start = box.start;
            for (const std::size_t child : children[box.node]) {
                waiting.push_back({child, box.depth + 1, start});
                start += width_of(child);
            }
            std::reverse(waiting.begin() + earlier, waiting.end());
        }
        return boxes;
    }

    void add_line(std::string_view attributes, std::string_view markup) {
        y_ += line_height;
        body_ += core::formatted("<text{} x=\"{}\" y=\"{}\">{}</text>\n", attributes, margin, y_, markup);
    }

    void add_heading(std::size_t shown) {
        constexpr double room_beside_controls = 840;
        constexpr double heading_letter_width = 9.7;
        add_line(R"( id="heading")", fitted_label(legend_.heading, room_beside_controls, heading_letter_width));
        y_ += margin / 2;
        for (const std::string& line : legend_.lines) {
            add_line("", fitted_label(line, graph_width));
        }
        if (shown < tree_.nodes().size()) {
            add_line("", core::formatted("The {} narrowest frames are left out. Their callers still count them.",
                                         tree_.nodes().size() - shown));
        }
    }

    void add_key() {
        constexpr int swatch = 16;
        double x = margin;
        y_ += margin;
        for (const auto& [paint, meaning] : legend_.key) {
            body_ += rectangle(x, y_, swatch, paint) + label(x + swatch + label_indent, y_, markup_escaped(meaning));
            body_ += '\n';
            x += 2.5 * swatch + letter_width * static_cast<double>(meaning.size());
        }
        y_ += row_height;
        add_line(R"( id="details")", "");
        y_ += margin;
    }

    static std::string label(double x, int y, std::string_view markup) {
        constexpr int baseline = 12;
        return core::formatted(R"(<text x="{:.2f}" y="{}">{}</text>)", x + label_indent, y + baseline, markup);
    }

    void add_frames(const std::vector<Box>& boxes) {
        body_ += core::formatted(R"(<g id="frames" data-left="{}" data-width="{}" data-letter="{}" data-indent="{}">)",
                                 margin, graph_width, letter_width, label_indent);
        int rows = 0;
        for (const Box& box : boxes) {
            const FlameTree::Node& node = tree_.nodes()[box.node];
            const std::string& name = tree_.frame_of(node).name;
            const double x = margin + box.start * graph_width;
            const int y = y_ + box.depth * row_height;
            const double width = width_of(box.node) * graph_width;
            body_ += core::formatted("\n<g data-depth=\"{}\" data-start=\"{:.10g}\" data-share=\"{:.6g}\">", box.depth,
                                     box.start, width_of(box.node));
            body_ +=
                "<title>" + markup_escaped(core::printable(name + " (" + legend_.figures(node) + ")")) + "</title>";
            // The gap tells neighbours of one colour apart.
            body_ += rectangle(x, y, width - std::min(1.0, width / 4), legend_.paint(node));
            body_ += label(x, y, fitted_label(name, width)) + "</g>";
            rows = std::max(rows, box.depth + 1);
        }
        body_ += "\n</g>\n";
        y_ += rows * row_height;
    }

    const FlameTree& tree_;
    const FlameLegend& legend_;
    std::string body_;
    int y_ = margin;
};

} // namespace

std::string flame_svg(const FlameTree& tree, const FlameLegend& legend) {
    return FlameDrawing(tree, legend).document();
}

} // namespace gharial::tools
