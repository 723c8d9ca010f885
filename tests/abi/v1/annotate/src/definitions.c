/* Counters, views and tracks: messages that every recorder of the process gets, however late it comes. */
#include "thread.h"

#include <gharial/annotate/streamline_annotate.h>

#include <errno.h>

enum { MOST_LABEL = 255, MOST_ACTIVITIES = 32, FIRST_OWN_COUNTER = 1 << 24 };

struct counter_definition {
    uint32_t numbers[10]; /* from its id to `percentage`, in the protocol's order */
    size_t activity_count;
    const char* const* activities;
    const uint32_t* activity_colors;
    uint32_t cores, color;
    const char *title, *name, *units, *description;
};

static bool define_message(enum gharial_message_type type, const unsigned char* body, const unsigned char* end) {
    gharial_link_start();
    const int saved_errno = errno;
    gharial_process_lock();
    const bool is_kept = gharial_memory_define(GHARIAL_RECORD_MESSAGE, type, body, end - body, true);
    gharial_process_unlock();
    errno = saved_errno;
    return is_kept;
}

static unsigned char* pack_label(unsigned char* to, const char* text) {
    to = gharial_pack_bytes(to, text, gharial_text_size(text, MOST_LABEL));
    *to = '\0';
    return to + 1;
}

static unsigned char* pack_name(unsigned char* to, const char* name) {
    return gharial_pack_bytes(to, name, gharial_text_size(name, GHARIAL_MOST_NAME));
}

static bool define_counter(const struct counter_definition* counter) {
    unsigned char body[13 * GHARIAL_MOST_ID + (MOST_ACTIVITIES + 3) * (MOST_LABEL + 5) + GHARIAL_MOST_NAME];
    const size_t activity_count = counter->activity_count < MOST_ACTIVITIES ? counter->activity_count : MOST_ACTIVITIES;
    unsigned char* end = body;
    for (size_t index = 0; index < sizeof counter->numbers / sizeof counter->numbers[0]; ++index) {
        end = gharial_pack_id(end, counter->numbers[index]);
    }
    end = gharial_pack_id(gharial_pack_id(end, (uint32_t)activity_count), counter->cores);
    end = gharial_pack_color(end, counter->color);
    for (size_t index = 0; index < activity_count; ++index) {
        end = gharial_pack_color(pack_label(end, counter->activities[index]), counter->activity_colors[index]);
    }
    end = pack_label(pack_label(pack_label(end, counter->title), counter->name), counter->units);
    return define_message(GHARIAL_MESSAGE_COUNTER, body, pack_name(end, counter->description));
}

uint32_t gharial_annotate_define_counter(const char* title, const char* name, const char* units,
                                         enum gharial_annotate_kind kind) {
    /* The id follows from the name, so that the copies of this library in one process agree. */
    const bool adds_up = kind == GHARIAL_ANNOTATE_INCREASE;
    const uint64_t hash = gharial_hash(gharial_hash(gharial_hash(GHARIAL_HASH_SEED + adds_up, title), name), units);
    const uint32_t id = FIRST_OWN_COUNTER + (uint32_t)(hash % (UINT32_MAX - FIRST_OWN_COUNTER));
    const struct counter_definition counter = {.numbers = {id, 0, adds_up ? ANNOTATE_DELTA : ANNOTATE_ABSOLUTE,
                                                           adds_up ? ANNOTATE_ACCUMULATE : ANNOTATE_MAXIMUM, 1,
                                                           ANNOTATE_STACKED, ANNOTATE_FILL},
                                               .title = title,
                                               .name = name,
                                               .units = units};
    return define_counter(&counter) ? id : 0;
}

void gharial_gator_counter(uint32_t id, const char* title, const char* name, int per_cpu,
                           enum gator_annotate_counter_class counter_class, enum gator_annotate_display display,
                           const char* units, uint32_t modifier, enum gator_annotate_series_composition composition,
                           enum gator_annotate_rendering_type rendering, int average_selection, int average_cores,
                           int percentage, size_t activity_count, const char* const* activities,
                           const uint32_t* activity_colors, uint32_t cores, uint32_t color, const char* description) {
    const struct counter_definition counter = {.numbers = {id, per_cpu != 0, counter_class, display, modifier,
                                                           composition, rendering, average_selection != 0,
                                                           average_cores != 0, percentage != 0},
                                               .activity_count = activity_count,
                                               .activities = activities,
                                               .activity_colors = activity_colors,
                                               .cores = cores,
                                               .color = color,
                                               .title = title,
                                               .name = name,
                                               .units = units,
                                               .description = description};
    define_counter(&counter);
}

void gharial_gator_view_name(uint32_t view, const char* name) {
    unsigned char body[GHARIAL_MOST_ID + GHARIAL_MOST_NAME];
    define_message(GHARIAL_MESSAGE_VIEW_NAME, body, pack_name(gharial_pack_id(body, view), name));
}

void gharial_gator_track(uint32_t view, uint32_t track, uint32_t parent, const char* name) {
    unsigned char body[3 * GHARIAL_MOST_ID + GHARIAL_MOST_NAME];
    unsigned char* end = gharial_pack_id(gharial_pack_id(gharial_pack_id(body, view), track), parent);
    define_message(GHARIAL_MESSAGE_TRACK, body, pack_name(end, name));
}
