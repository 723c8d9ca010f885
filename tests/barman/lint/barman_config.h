/* For clang-tidy, which runs before the command that would make this file is built. */
#define BM_CONFIG_PROCESSORS(PROCESSOR) PROCESSOR(0x4100d030U, 1, 0x8)
#define BM_CONFIG_NUM_CUSTOM_CHARTS 2
#define BM_CONFIG_NUM_CUSTOM_COUNTERS 3
#define BM_CONFIG_CHARTS(CHART) CHART("Work", 1, 1, 8) CHART("Battery", 1, 1, 0)
#define BM_CONFIG_SERIES(SERIES)                                                                                       \
    SERIES(0, work_round, PER_CPU, 0, "Round", "", "", 0, 1, 3, 2)                                                     \
    SERIES(1, work_ticks, SAMPLED, 0, "Ticks", "", "", 0, 1, 3, 2)                                                     \
    SERIES(2, battery_used, GLOBAL, 1, "Used", "C", "", 0, 0.001, 1, 1)
