/* Each thread's annotations, and the messages of Arm's protocol that carry all but spans. */
#ifndef GHARIAL_ANNOTATE_THREAD_H
#define GHARIAL_ANNOTATE_THREAD_H

#include "process.h"

#include <string.h>

#pragma GCC visibility push(hidden)

enum gharial_message_type {
    GHARIAL_MESSAGE_TEXT = 1,
    GHARIAL_MESSAGE_COLOR_TEXT,
    GHARIAL_MESSAGE_CHANNEL_NAME,
    GHARIAL_MESSAGE_GROUP_NAME,
    GHARIAL_MESSAGE_VISUAL,
    GHARIAL_MESSAGE_MARKER,
    GHARIAL_MESSAGE_COLOR_MARKER,
    GHARIAL_MESSAGE_COUNTER,
    GHARIAL_MESSAGE_VALUE,
    GHARIAL_MESSAGE_ACTIVITY_SWITCH,
    GHARIAL_MESSAGE_TRACK,
    GHARIAL_MESSAGE_JOB,
    GHARIAL_MESSAGE_VIEW_NAME,
    GHARIAL_MESSAGE_JOB_START,
    GHARIAL_MESSAGE_JOB_DEPENDENCIES,
    GHARIAL_MESSAGE_JOB_STOP
};

enum {
    GHARIAL_MOST_NAME = 1024,
    GHARIAL_MOST_TEXT = 8192,
    GHARIAL_MOST_NUMBER = 10, /* bytes, when packed */
    GHARIAL_MOST_ID = 5
};

struct gharial_thread_name;

struct gharial_thread {
    struct gharial_lane lane;
    uint32_t names_epoch; /* whose recorders have all of `names` */
    struct gharial_thread_name* names;
};

/* NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables) */
extern __thread struct gharial_thread gharial_thread;

/* Arranges for the thread's end, and says its names to recorders that lack them. */
void gharial_thread_catch_up(struct gharial_thread* thread);

/* Names one of this thread's channels or groups, now and for later recorders. */
void gharial_thread_name(enum gharial_message_type type, uint32_t id, uint32_t group, const char* name);

GHARIAL_LINK_INLINE void* gharial_thread_reserve(struct gharial_thread* thread, uint16_t kind, uint32_t word,
                                                 size_t size) {
    if (__builtin_expect(thread->names_epoch != __atomic_load_n(&gharial_annotate_epoch, __ATOMIC_RELAXED), 0)) {
        gharial_thread_catch_up(thread);
    }
    return gharial_lane_reserve(&thread->lane, kind, word, size);
}

/* Room for a body of up to that size. */
GHARIAL_LINK_INLINE unsigned char* gharial_message_begin(enum gharial_message_type type, size_t most) {
    return gharial_thread_reserve(&gharial_thread, GHARIAL_RECORD_MESSAGE, type, most);
}

/* Cuts the last record down to what was written, and hands it over. */
GHARIAL_LINK_INLINE void gharial_message_end(unsigned char* body, const unsigned char* end) {
    struct gharial_lane* lane = &gharial_thread.lane;
    struct gharial_record* record = (struct gharial_record*)(void*)body - 1;
    lane->head -= gharial_record_stored_size(record->size - sizeof *record) - gharial_record_stored_size(end - body);
    record->size = (uint16_t)(end - (unsigned char*)record);
    gharial_lane_commit(lane);
}

GHARIAL_LINK_INLINE size_t gharial_text_size(const char* text, size_t most) {
    return text != NULL ? strnlen(text, most) : 0;
}

/* Each of these returns the end of what it wrote. Numbers are signed LEB128. */
GHARIAL_LINK_INLINE unsigned char* gharial_pack(unsigned char* to, int64_t number) {
    for (; number < -64 || number > 63; number >>= 7) {
        *to++ = (unsigned char)(number | 0x80);
    }
    *to = number & 0x7f;
    return to + 1;
}

GHARIAL_LINK_INLINE unsigned char* gharial_pack_id(unsigned char* to, uint32_t id) {
    return gharial_pack(to, (int32_t)id);
}

GHARIAL_LINK_INLINE unsigned char* gharial_pack_time(unsigned char* to, uint64_t time) {
    return gharial_pack(to, (int64_t)time);
}

GHARIAL_LINK_INLINE unsigned char* gharial_pack_color(unsigned char* to, uint32_t color) {
    for (int byte = 0; byte < 4; ++byte) {
        to[byte] = (unsigned char)(color >> (8 * ((byte + 1) % 4)));
    }
    return to + 4;
}

GHARIAL_LINK_INLINE unsigned char* gharial_pack_bytes(unsigned char* to, const void* bytes, size_t size) {
    if (size >= 8 && size <= 16) {
        /* For a short name, two words that overlap cost less than a call. */
        memcpy(to, bytes, 8);
        memcpy(to + size - 8, (const char*)bytes + size - 8, 8);
    } else if (size != 0) {
        memcpy(to, bytes, size);
    }
    return to + size;
}

#pragma GCC visibility pop

#endif
