/* The names that programs written for Arm's annotation library use, on gharial's library. The rules of
 * gharial/annotate.h hold here too. Arguments are evaluated whether or not anything records. */
#ifndef GHARIAL_STREAMLINE_ANNOTATE_H
#define GHARIAL_STREAMLINE_ANNOTATE_H

#include <gharial/annotate.h>

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Colours are 0xBBGGRRTT, where TT below 5 chooses from the viewer's own. */
#define ANNOTATE_COLOR_CYCLE 0x00000000U
#define ANNOTATE_COLOR_T1 0x00000001U
#define ANNOTATE_COLOR_T2 0x00000002U
#define ANNOTATE_COLOR_T3 0x00000003U
#define ANNOTATE_COLOR_T4 0x00000004U
#define ANNOTATE_BLACK 0x0000001bU
#define ANNOTATE_BLUE 0xff00001bU
#define ANNOTATE_CYAN 0xffff001bU
#define ANNOTATE_DKGRAY 0x5555551bU
#define ANNOTATE_GREEN 0x00ff001bU
#define ANNOTATE_LTGRAY 0xbbbbbb1bU
#define ANNOTATE_PURPLE 0xff00ff1bU
#define ANNOTATE_RED 0x0000ff1bU
#define ANNOTATE_WHITE 0xffffff1bU
#define ANNOTATE_YELLOW 0x00ffff1bU

enum gator_annotate_counter_class { ANNOTATE_DELTA = 1, ANNOTATE_ABSOLUTE, ANNOTATE_ACTIVITY, ANNOTATE_INCIDENT };
enum gator_annotate_display {
    ANNOTATE_AVERAGE = 1,
    ANNOTATE_ACCUMULATE,
    ANNOTATE_HERTZ,
    ANNOTATE_MAXIMUM,
    ANNOTATE_MINIMUM
};
enum gator_annotate_series_composition { ANNOTATE_STACKED = 1, ANNOTATE_OVERLAY, ANNOTATE_LOG10 };
enum gator_annotate_rendering_type { ANNOTATE_FILL = 1, ANNOTATE_LINE, ANNOTATE_BAR };

/* The symbols have names of gharial's, so that a program may hold Arm's library too. */
#pragma GCC visibility push(hidden)
uint64_t gharial_gator_time(void);
void gharial_gator_text(uint32_t channel, const char* text);
void gharial_gator_color_text(uint32_t channel, uint32_t color, const char* text);
void gharial_gator_name_channel(uint32_t channel, uint32_t group, const char* name);
void gharial_gator_name_group(uint32_t group, const char* name);
void gharial_gator_visual(const void* data, uint32_t length, const char* text);
void gharial_gator_color_marker(uint32_t color, const char* text);
void gharial_gator_counter(uint32_t id, const char* title, const char* name, int per_cpu,
                           enum gator_annotate_counter_class counter_class, enum gator_annotate_display display,
                           const char* units, uint32_t modifier, enum gator_annotate_series_composition composition,
                           enum gator_annotate_rendering_type rendering, int average_selection, int average_cores,
                           int percentage, size_t activity_count, const char* const* activities,
                           const uint32_t* activity_colors, uint32_t cores, uint32_t color, const char* description);
void gharial_gator_value(uint32_t core, uint32_t id, uint64_t time, int64_t value);
void gharial_gator_activity_switch(uint32_t core, uint32_t id, uint32_t activity, uint32_t tid);
void gharial_gator_view_name(uint32_t view, const char* name);
void gharial_gator_track(uint32_t view, uint32_t track, uint32_t parent, const char* name);
void gharial_gator_job(uint32_t view, uint32_t job, const char* name, uint32_t track, uint64_t start, uint64_t duration,
                       uint32_t color, uint32_t primary, size_t count, const uint32_t* dependencies);
void gharial_gator_job_start(uint32_t view, uint32_t job, const char* name, uint32_t track, uint64_t time,
                             uint32_t color);
void gharial_gator_job_dependencies(uint32_t view, uint32_t job, uint64_t time, uint32_t primary, size_t count,
                                    const uint32_t* dependencies);
void gharial_gator_job_stop(uint32_t view, uint32_t job, uint64_t time);
#pragma GCC visibility pop

/* Definitions are kept for recorders that come later. */
#define gator_annotate_setup gharial_annotate_start
#define gator_get_time gharial_gator_time
#define gator_annotate_name_channel gharial_gator_name_channel
#define gator_annotate_name_group gharial_gator_name_group
#define gator_annotate_counter gharial_gator_counter
#define gator_cam_view_name gharial_gator_view_name
#define gator_cam_track gharial_gator_track

/* An event is in the recorder's reach as soon as it is written, and a fork is noticed. */
GHARIAL_ANNOTATE_INLINE void gator_annotate_flush(void) {}
GHARIAL_ANNOTATE_INLINE void gator_annotate_fork_child(void) {}

#define GHARIAL_GATOR_EVENT(name, parameters, call)                                                                    \
    GHARIAL_ANNOTATE_INLINE void name parameters {                                                                     \
        if (gharial_annotate_is_on()) {                                                                                \
            call;                                                                                                      \
        }                                                                                                              \
    }

/* clang-format off */
GHARIAL_GATOR_EVENT(gator_annotate_str, (uint32_t channel, const char* text), gharial_gator_text(channel, text))
GHARIAL_GATOR_EVENT(gator_annotate_color, (uint32_t channel, uint32_t color, const char* text),
                    gharial_gator_color_text(channel, color, text))
GHARIAL_GATOR_EVENT(gator_annotate_visual, (const void* data, uint32_t length, const char* text),
                    gharial_gator_visual(data, length, text))
GHARIAL_GATOR_EVENT(gator_annotate_marker, (const char* text), gharial_annotate_write_marker(text))
GHARIAL_GATOR_EVENT(gator_annotate_marker_color, (uint32_t color, const char* text),
                    gharial_gator_color_marker(color, text))
GHARIAL_GATOR_EVENT(gator_annotate_counter_value, (uint32_t core, uint32_t id, int64_t value),
                    gharial_gator_value(core, id, gharial_gator_time(), value))
GHARIAL_GATOR_EVENT(gator_annotate_counter_time_value, (uint32_t core, uint32_t id, uint64_t when, int64_t value),
                    gharial_gator_value(core, id, when, value))
GHARIAL_GATOR_EVENT(gator_annotate_activity_switch, (uint32_t core, uint32_t id, uint32_t activity, uint32_t tid),
                    gharial_gator_activity_switch(core, id, activity, tid))
GHARIAL_GATOR_EVENT(gator_cam_job,
                    (uint32_t view, uint32_t job, const char* name, uint32_t track, uint64_t start, uint64_t duration,
                     uint32_t color, uint32_t primary, size_t count, const uint32_t* dependencies),
                    gharial_gator_job(view, job, name, track, start, duration, color, primary, count, dependencies))
GHARIAL_GATOR_EVENT(gator_cam_job_start,
                    (uint32_t view, uint32_t job, const char* name, uint32_t track, uint64_t when, uint32_t color),
                    gharial_gator_job_start(view, job, name, track, when, color))
GHARIAL_GATOR_EVENT(gator_cam_job_set_dependencies,
                    (uint32_t view, uint32_t job, uint64_t when, uint32_t primary, size_t count,
                     const uint32_t* dependencies),
                    gharial_gator_job_dependencies(view, job, when, primary, count, dependencies))
GHARIAL_GATOR_EVENT(gator_cam_job_stop, (uint32_t view, uint32_t job, uint64_t when),
                    gharial_gator_job_stop(view, job, when))
/* clang-format on */
#undef GHARIAL_GATOR_EVENT

#define GHARIAL_GATOR_NONE 0xffffffffU

GHARIAL_ANNOTATE_INLINE void gharial_gator_plain_counter(uint32_t id, const char* title, const char* name, int is_delta,
                                                         uint32_t modifier) {
    gharial_gator_counter(id, title, name, 0, is_delta ? ANNOTATE_DELTA : ANNOTATE_ABSOLUTE,
                          is_delta ? ANNOTATE_ACCUMULATE : ANNOTATE_MAXIMUM, NULL, modifier, ANNOTATE_STACKED,
                          ANNOTATE_FILL, 0, 0, 0, 0, NULL, NULL, 0, ANNOTATE_COLOR_CYCLE, NULL);
}

GHARIAL_ANNOTATE_INLINE int64_t gharial_gator_scaled(double value, double modifier) {
    return (int64_t)(value * modifier + (value < 0 ? -0.5 : 0.5));
}

GHARIAL_ANNOTATE_INLINE void gharial_gator_job_after(uint32_t view, uint32_t job, const char* name, uint32_t track,
                                                     uint64_t start, uint64_t duration, uint32_t color,
                                                     uint32_t other) {
    gator_cam_job(view, job, name, track, start, duration, color, GHARIAL_GATOR_NONE, 1, &other);
}

GHARIAL_ANNOTATE_INLINE void gharial_gator_job_needs(uint32_t view, uint32_t job, uint64_t when, uint32_t other) {
    gator_cam_job_set_dependencies(view, job, when, GHARIAL_GATOR_NONE, 1, &other);
}

#define ANNOTATE_DEFINE struct gharial_gator_needs_no_definition
#define ANNOTATE_SETUP gator_annotate_setup()

/* A text lasts until the next one on its channel. Channels and groups belong to a thread. */
#define ANNOTATE(text) gator_annotate_str(0, text)
#define ANNOTATE_COLOR(color, text) gator_annotate_color(0, color, text)
#define ANNOTATE_END() gator_annotate_str(0, NULL)
#define ANNOTATE_CHANNEL(channel, text) gator_annotate_str(channel, text)
#define ANNOTATE_CHANNEL_COLOR(channel, color, text) gator_annotate_color(channel, color, text)
#define ANNOTATE_CHANNEL_END(channel) gator_annotate_str(channel, NULL)
#define ANNOTATE_NAME_CHANNEL(channel, group, name) gator_annotate_name_channel(channel, group, name)
#define ANNOTATE_NAME_GROUP(group, name) gator_annotate_name_group(group, name)

#define ANNOTATE_VISUAL(data, length, text) gator_annotate_visual(data, length, text)

#define ANNOTATE_MARKER() gator_annotate_marker(NULL)
#define ANNOTATE_MARKER_STR(text) gator_annotate_marker(text)
#define ANNOTATE_MARKER_COLOR(color) gator_annotate_marker_color(color, NULL)
#define ANNOTATE_MARKER_COLOR_STR(color, text) gator_annotate_marker_color(color, text)

/* A scaled counter keeps `modifier` steps for each unit. */
#define ANNOTATE_DELTA_COUNTER(id, title, name) gharial_gator_plain_counter(id, title, name, 1, 1)
#define ANNOTATE_ABSOLUTE_COUNTER(id, title, name) gharial_gator_plain_counter(id, title, name, 0, 1)
#define ANNOTATE_DELTA_COUNTER_SCALE(id, title, name, modifier)                                                        \
    gharial_gator_plain_counter(id, title, name, 1, modifier)
#define ANNOTATE_ABSOLUTE_COUNTER_SCALE(id, title, name, modifier)                                                     \
    gharial_gator_plain_counter(id, title, name, 0, modifier)
#define ANNOTATE_COUNTER_VALUE(id, value) gator_annotate_counter_value(0, id, value)
#define ANNOTATE_COUNTER_VALUE_SCALE(id, value, modifier)                                                              \
    gator_annotate_counter_value(0, id, gharial_gator_scaled(value, modifier))
#define ANNOTATE_COUNTER_TIME_VALUE_SCALE(id, time, value, modifier)                                                   \
    gator_annotate_counter_time_value(0, id, time, gharial_gator_scaled(value, modifier))

/* Custom activity maps: jobs on the tracks of a view, at times from gator_get_time. */
#define CAM_VIEW_NAME(view, name) gator_cam_view_name(view, name)
#define CAM_TRACK(view, track, parent, name) gator_cam_track(view, track, parent, name)
#define CAM_JOB(view, job, name, track, start, duration, color)                                                        \
    gator_cam_job(view, job, name, track, start, duration, color, GHARIAL_GATOR_NONE, 0, NULL)
#define CAM_JOB_DEP(view, job, name, track, start, duration, color, dependency)                                        \
    gharial_gator_job_after(view, job, name, track, start, duration, color, dependency)
#define CAM_JOB_DEPS(view, job, name, track, start, duration, color, count, dependencies)                              \
    gator_cam_job(view, job, name, track, start, duration, color, GHARIAL_GATOR_NONE, count, dependencies)
#define CAM_JOB_START(view, job, name, track, time, color) gator_cam_job_start(view, job, name, track, time, color)
#define CAM_JOB_STOP(view, job, time) gator_cam_job_stop(view, job, time)
#define CAM_JOB_SET_DEP(view, job, time, dependency) gharial_gator_job_needs(view, job, time, dependency)
#define CAM_JOB_SET_DEPS(view, job, time, count, dependencies)                                                         \
    gator_cam_job_set_dependencies(view, job, time, GHARIAL_GATOR_NONE, count, dependencies)

#ifdef __cplusplus
}
#endif

#endif
