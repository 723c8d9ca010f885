#pragma once

// What programs and drivers said, once names and halves have been put together. Views hold only during the call.

#include "tools/capture/manifest.hpp"
#include "tools/capture/records.hpp"

namespace gharial::tools {

/// 0xRRGGBB, if the program chose one.
using Colour = std::optional<std::uint32_t>;

/// The provider's name in every output, also for gatord's captures.
constexpr std::string_view annotation_provider = "annotate";

struct AnnotatedSpan {
    bool is_on_channel = false; ///< so its thread's own; else a job or an activity
    std::string_view queue;
    std::string_view name;
    Time time = 0;
    std::int64_t duration = 0;
    Task task; ///< an id below 1 is none
    std::optional<std::int32_t> core;
    std::optional<std::uint64_t> id; ///< a job's, in its view
    Colour colour;
    std::span<const std::uint64_t> dependencies;
    bool unfinished = false;
};

/// A moment, which may have an image.
struct Marker {
    Time time = 0;
    Task task; ///< an id below 1 is none
    std::string_view text;
    Colour colour;
    std::optional<std::string_view> image; ///< a file's bytes, unchecked
};

/// "png", "jpeg", "gif", "bmp", "webp", "ico", "tiff", "pnm" or "unknown", from the first bytes.
std::string_view image_format(std::string_view image);

class AnnotationSink {
public:
    AnnotationSink() = default;
    AnnotationSink(const AnnotationSink&) = delete;
    AnnotationSink& operator=(const AnnotationSink&) = delete;
    virtual ~AnnotationSink() = default;

    virtual void on_annotated_span(const AnnotatedSpan& span) = 0;
    virtual void on_marker(const Marker& marker) = 0;
    /// Returns its key.
    virtual std::int32_t on_annotated_counter(const CounterLabel& label) = 0;
    virtual void on_annotated_value(const ValuePlace& place, std::int64_t value) = 0;
};

} // namespace gharial::tools
