/* Every ANNOTATE_* and CAM_* macro, as a program written for Arm's library would use it. */
#include "streamline_annotate.h"

ANNOTATE_DEFINE;

static void write_texts(void) {
    ANNOTATE_NAME_GROUP(1, "Pipeline");
    ANNOTATE_NAME_CHANNEL(0, 1, "Main");
    ANNOTATE_NAME_CHANNEL(7, 1, "Stage");
    ANNOTATE("plain");
    ANNOTATE_COLOR(ANNOTATE_RED, "red");
    ANNOTATE_END();
    ANNOTATE_CHANNEL(7, "parse");
    ANNOTATE_CHANNEL_COLOR(7, ANNOTATE_BLUE, "draw");
    ANNOTATE_CHANNEL_END(7);

    ANNOTATE_MARKER();
    ANNOTATE_MARKER_COLOR(ANNOTATE_GREEN);
    ANNOTATE_MARKER_STR("begin");
    ANNOTATE_MARKER_COLOR_STR(ANNOTATE_YELLOW, "end");
    ANNOTATE_VISUAL("BM and no more", 14, "tile");
}

static void write_counters(void) {
    ANNOTATE_DELTA_COUNTER(1, "Net", "Sent");
    ANNOTATE_ABSOLUTE_COUNTER(2, "Queue", "Depth");
    ANNOTATE_DELTA_COUNTER_SCALE(3, "Net", "Cost", 100);
    ANNOTATE_ABSOLUTE_COUNTER_SCALE(4, "Queue", "Load", 10);
    ANNOTATE_COUNTER_VALUE(1, 5000000000);
    ANNOTATE_COUNTER_VALUE(2, -3);
    ANNOTATE_COUNTER_VALUE_SCALE(3, 1.25, 100);
    ANNOTATE_COUNTER_TIME_VALUE_SCALE(4, gator_get_time(), 0.5, 10);
}

static void write_jobs(void) {
    const uint64_t start = gator_get_time();
    const uint32_t both[] = {1, 2};
    CAM_VIEW_NAME(1, "Jobs");
    CAM_TRACK(1, 1, -1, "Root");
    CAM_TRACK(1, 2, 1, "Child");
    CAM_JOB(1, 1, "first", 1, start, 100, ANNOTATE_CYAN);
    CAM_JOB_DEP(1, 2, "second", 1, start + 100, 200, ANNOTATE_PURPLE, 1);
    CAM_JOB_DEPS(1, 3, "third", 2, start + 300, 300, ANNOTATE_COLOR_CYCLE, 2, both);
    CAM_JOB_START(1, 4, "fourth", 2, start + 600, ANNOTATE_WHITE);
    CAM_JOB_SET_DEP(1, 4, start + 600, 3);
    CAM_JOB_SET_DEPS(1, 4, start + 600, 2, both);
    CAM_JOB_STOP(1, 4, start + 1000);
}

int main(void) {
    ANNOTATE_SETUP;
    write_texts();
    write_counters();
    write_jobs();
    gator_annotate_flush();
    return 0;
}
