#include "thread.h"

#include <errno.h>
#include <stdlib.h>

struct gharial_thread_name {
    struct gharial_thread_name* next;
    enum gharial_message_type type;
    uint32_t id, group;
    uint32_t said_in; /* an epoch */
    size_t size;
    char text[];
};

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables) */
__thread struct gharial_thread gharial_thread;
static pthread_key_t ending_key;
static bool has_ending_key;
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

static void end_thread(void* state) {
    struct gharial_thread* thread = state;
    gharial_lane_close(&thread->lane);
    while (thread->names != NULL) {
        struct gharial_thread_name* name = thread->names;
        thread->names = name->next;
        free(name);
    }
    thread->names_epoch = 0;
}

static void make_ending_key(void) {
    has_ending_key = pthread_key_create(&ending_key, end_thread) == 0;
}

static void arrange_ending(struct gharial_thread* thread) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const int saved_errno = errno;
    pthread_once(&once, make_ending_key);
    if (has_ending_key) {
        pthread_setspecific(ending_key, thread);
    }
    errno = saved_errno;
}

static bool say_name(struct gharial_lane* lane, const struct gharial_thread_name* name) {
    /* One that finds no room is tried again, so it is not counted as lost. */
    const size_t most = 3 * GHARIAL_MOST_NUMBER + name->size;
    if (!gharial_lane_try_for_room(lane, gharial_record_stored_size(most))) {
        return false;
    }
    unsigned char* body = gharial_lane_place(lane, GHARIAL_RECORD_MESSAGE, name->type, most);
    unsigned char* end = gharial_pack_id(gharial_pack_time(body, gharial_process_time()), name->id);
    if (name->type == GHARIAL_MESSAGE_CHANNEL_NAME) {
        end = gharial_pack_id(end, name->group);
    }
    gharial_message_end(body, gharial_pack_bytes(end, name->text, name->size));
    return true;
}

void gharial_thread_catch_up(struct gharial_thread* thread) {
    gharial_link_start();
    arrange_ending(thread);
    const uint32_t epoch = __atomic_load_n(&gharial_annotate_epoch, __ATOMIC_RELAXED);
    for (struct gharial_thread_name* name = thread->names; name != NULL && epoch != 0; name = name->next) {
        if (name->said_in != epoch && !say_name(&thread->lane, name)) {
            return;
        }
        name->said_in = epoch;
    }
    thread->names_epoch = epoch;
}

void gharial_thread_name(enum gharial_message_type type, uint32_t id, uint32_t group, const char* name) {
    struct gharial_thread* thread = &gharial_thread;
    struct gharial_thread_name** place = &thread->names;
    while (*place != NULL && ((*place)->type != type || (*place)->id != id)) {
        place = &(*place)->next;
    }
    const int saved_errno = errno;
    const size_t size = gharial_text_size(name, GHARIAL_MOST_NAME);
    struct gharial_thread_name* next = *place != NULL ? (*place)->next : NULL;
    struct gharial_thread_name* kept = realloc(*place, sizeof *kept + size);
    if (kept != NULL) {
        *kept = (struct gharial_thread_name){next, type, id, group, 0, size};
        gharial_pack_bytes((unsigned char*)kept->text, name, size);
        *place = kept;
        thread->names_epoch = 0;
        gharial_thread_catch_up(thread);
    }
    errno = saved_errno;
}
