/* Events that travel as messages of Arm's protocol, so that readers have one model for both libraries. */
#include "thread.h"

#include <gharial/annotate/streamline_annotate.h>

enum { MOST_FIELDS = 9 * GHARIAL_MOST_NUMBER, MOST_DEPENDENCIES = 1024 };

/* The time, perhaps a channel and a colour, and a text. */
GHARIAL_LINK_INLINE void write_text(enum gharial_message_type type, const uint32_t* channel, const uint32_t* color,
                                    const char* text) {
    /* Reading the clock waits for all earlier instructions, so the rest overlaps best after it. */
    const uint64_t time = gharial_process_time();
    const size_t size = gharial_text_size(text, GHARIAL_MOST_TEXT);
    unsigned char* body = gharial_message_begin(type, 2 * GHARIAL_MOST_NUMBER + size);
    if (body != NULL) {
        unsigned char* end = gharial_pack_time(body, time);
        end = channel != NULL ? gharial_pack_id(end, *channel) : end;
        end = color != NULL ? gharial_pack_color(end, *color) : end;
        gharial_message_end(body, gharial_pack_bytes(end, text, size));
    }
}

uint64_t gharial_gator_time(void) {
    return gharial_process_time();
}

void gharial_gator_text(uint32_t channel, const char* text) {
    write_text(GHARIAL_MESSAGE_TEXT, &channel, NULL, text);
}

void gharial_gator_color_text(uint32_t channel, uint32_t color, const char* text) {
    write_text(GHARIAL_MESSAGE_COLOR_TEXT, &channel, &color, text);
}

void gharial_annotate_write_marker(const char* text) {
    write_text(GHARIAL_MESSAGE_MARKER, NULL, NULL, text);
}

void gharial_gator_color_marker(uint32_t color, const char* text) {
    write_text(GHARIAL_MESSAGE_COLOR_MARKER, NULL, &color, text);
}

void gharial_gator_name_channel(uint32_t channel, uint32_t group, const char* name) {
    gharial_thread_name(GHARIAL_MESSAGE_CHANNEL_NAME, channel, group, name);
}

void gharial_gator_name_group(uint32_t group, const char* name) {
    gharial_thread_name(GHARIAL_MESSAGE_GROUP_NAME, group, 0, name);
}

static bool write_part(struct gharial_record_part part, uint32_t offset, const void* bytes, size_t size) {
    unsigned char* room = gharial_thread_reserve(&gharial_thread, GHARIAL_RECORD_PART, offset, sizeof part + size);
    if (room != NULL) {
        gharial_pack_bytes(gharial_pack_bytes(room, &part, sizeof part), bytes, size);
        gharial_lane_commit(&gharial_thread.lane);
    }
    return room != NULL;
}

void gharial_gator_visual(const void* data, uint32_t length, const char* text) {
    enum { PART_BYTES = GHARIAL_LINK_MOST_RECORD / 2 };
    unsigned char front[GHARIAL_MOST_NUMBER + GHARIAL_MOST_NAME + 1];
    unsigned char* end = gharial_pack_time(front, gharial_process_time());
    end = gharial_pack_bytes(end, text, gharial_text_size(text, GHARIAL_MOST_NAME));
    *end++ = '\0';
    const uint32_t front_size = (uint32_t)(end - front);
    const struct gharial_record_part part = {GHARIAL_MESSAGE_VISUAL, front_size + length};
    bool is_whole = write_part(part, 0, front, front_size);
    for (uint64_t done = 0; is_whole && done < length; done += PART_BYTES) {
        is_whole = write_part(part, front_size + (uint32_t)done, (const char*)data + done,
                              length - done < PART_BYTES ? length - done : PART_BYTES);
    }
}

GHARIAL_LINK_INLINE void write_value(uint32_t core, uint32_t id, uint64_t time, int64_t value) {
    unsigned char* body = gharial_message_begin(GHARIAL_MESSAGE_VALUE, 3 * GHARIAL_MOST_NUMBER);
    if (body != NULL) {
        unsigned char* end = gharial_pack_id(gharial_pack_id(gharial_pack_time(body, time), core), id);
        gharial_message_end(body, gharial_pack(end, value));
    }
}

void gharial_gator_value(uint32_t core, uint32_t id, uint64_t time, int64_t value) {
    write_value(core, id, time, value);
}

void gharial_annotate_write_value(uint32_t counter, int64_t value) {
    if (counter != 0) {
        write_value(0, counter, gharial_process_time(), value);
    } else {
        gharial_lane_lose(&gharial_thread.lane, 1);
    }
}

void gharial_gator_activity_switch(uint32_t core, uint32_t id, uint32_t activity, uint32_t tid) {
    unsigned char* body = gharial_message_begin(GHARIAL_MESSAGE_ACTIVITY_SWITCH, MOST_FIELDS);
    if (body != NULL) {
        unsigned char* end =
            gharial_pack_id(gharial_pack_id(gharial_pack_time(body, gharial_process_time()), core), id);
        gharial_message_end(body, gharial_pack_id(gharial_pack_id(end, activity), tid));
    }
}

static unsigned char* pack_dependencies(unsigned char* to, uint32_t primary, size_t count, const uint32_t* jobs) {
    to = gharial_pack(gharial_pack_id(to, primary), (int64_t)count);
    for (size_t index = 0; index < count; ++index) {
        to = gharial_pack_id(to, jobs[index]);
    }
    return to;
}

void gharial_gator_job(uint32_t view, uint32_t job, const char* name, uint32_t track, uint64_t start, uint64_t duration,
                       uint32_t color, uint32_t primary, size_t count, const uint32_t* dependencies) {
    const size_t size = gharial_text_size(name, GHARIAL_MOST_NAME);
    count = count < MOST_DEPENDENCIES ? count : MOST_DEPENDENCIES;
    unsigned char* body = gharial_message_begin(GHARIAL_MESSAGE_JOB, MOST_FIELDS + count * GHARIAL_MOST_ID + size);
    if (body != NULL) {
        unsigned char* end = gharial_pack_id(gharial_pack_id(gharial_pack_id(body, view), job), track);
        end = gharial_pack_color(gharial_pack_time(gharial_pack_time(end, start), duration), color);
        gharial_message_end(body, gharial_pack_bytes(pack_dependencies(end, primary, count, dependencies), name, size));
    }
}

void gharial_gator_job_start(uint32_t view, uint32_t job, const char* name, uint32_t track, uint64_t time,
                             uint32_t color) {
    const size_t size = gharial_text_size(name, GHARIAL_MOST_NAME);
    unsigned char* body = gharial_message_begin(GHARIAL_MESSAGE_JOB_START, MOST_FIELDS + size);
    if (body != NULL) {
        unsigned char* end = gharial_pack_id(gharial_pack_id(gharial_pack_id(body, view), job), track);
        gharial_message_end(body,
                            gharial_pack_bytes(gharial_pack_color(gharial_pack_time(end, time), color), name, size));
    }
}

void gharial_gator_job_dependencies(uint32_t view, uint32_t job, uint64_t time, uint32_t primary, size_t count,
                                    const uint32_t* dependencies) {
    count = count < MOST_DEPENDENCIES ? count : MOST_DEPENDENCIES;
    unsigned char* body =
        gharial_message_begin(GHARIAL_MESSAGE_JOB_DEPENDENCIES, MOST_FIELDS + count * GHARIAL_MOST_ID);
    if (body != NULL) {
        unsigned char* end = gharial_pack_time(gharial_pack_id(gharial_pack_id(body, view), job), time);
        gharial_message_end(body, pack_dependencies(end, primary, count, dependencies));
    }
}

void gharial_gator_job_stop(uint32_t view, uint32_t job, uint64_t time) {
    unsigned char* body = gharial_message_begin(GHARIAL_MESSAGE_JOB_STOP, MOST_FIELDS);
    if (body != NULL) {
        gharial_message_end(body, gharial_pack_time(gharial_pack_id(gharial_pack_id(body, view), job), time));
    }
}
