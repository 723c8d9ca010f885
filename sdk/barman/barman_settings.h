/* The build settings, with a default for each that barman_config.h and -D leave out. */
#ifndef BARMAN_SETTINGS_H
#define BARMAN_SETTINGS_H

#define BM_CONFIG_USE_DATASTORE_USER_SUPPLIED 0
#define BM_CONFIG_USE_DATASTORE_LINEAR_RAM_BUFFER 1
#define BM_CONFIG_USE_DATASTORE_CIRCULAR_RAM_BUFFER 2
#define BM_CONFIG_USE_DATASTORE_STM 3
#define BM_CONFIG_USE_DATASTORE_STREAMING_USER_SUPPLIED 4
#define BM_CONFIG_USE_DATASTORE_ITM 5

/* `gharial barman-config barman.xml` writes it. An empty file gives the defaults. */
#include "barman_config.h"

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define BM_IS_M_PROFILE 1
#define BM_MAX_PMU_COUNTERS 6
#else
#define BM_IS_M_PROFILE 0
#define BM_MAX_PMU_COUNTERS 32
#endif

/* 1: every call is a stub. */
#ifndef BARMAN_DISABLED
#define BARMAN_DISABLED 0
#endif
#ifndef BM_CONFIG_USE_DATASTORE
#define BM_CONFIG_USE_DATASTORE BM_CONFIG_USE_DATASTORE_LINEAR_RAM_BUFFER
#endif
#ifndef BM_CONFIG_MAX_CORES
#define BM_CONFIG_MAX_CORES 8
#endif
#ifndef BM_CONFIG_MAX_TASK_INFOS
#define BM_CONFIG_MAX_TASK_INFOS 1
#endif
#ifndef BM_CONFIG_MAX_MMAP_LAYOUTS
#define BM_CONFIG_MAX_MMAP_LAYOUTS 1
#endif
/* In ns. A sample that comes sooner after its core's last is not taken. */
#ifndef BM_CONFIG_MIN_SAMPLE_PERIOD
#define BM_CONFIG_MIN_SAMPLE_PERIOD 0
#endif
#ifndef BM_CONFIG_RECORDS_PER_HEADER_SENT
#define BM_CONFIG_RECORDS_PER_HEADER_SENT 500
#endif
/* Cycles between the hardware's own PC samples, for ITM on Cortex-M; 0 for none. */
#ifndef BM_CONFIG_DWT_SAMPLE_PERIOD
#define BM_CONFIG_DWT_SAMPLE_PERIOD 1024
#endif
#ifndef BM_CONFIG_STM_MIN_CHANNEL_NUMBER
#define BM_CONFIG_STM_MIN_CHANNEL_NUMBER 0
#endif
#ifndef BM_CONFIG_ITM_MIN_PORT_NUMBER
#define BM_CONFIG_ITM_MIN_PORT_NUMBER 16
#endif
#ifndef BM_CONFIG_STRING_TABLE_SIZE
#define BM_CONFIG_STRING_TABLE_SIZE 1024
#endif
/* On one core, with the cycle counter. */
#ifndef BM_CONFIG_MAX_COUNTERS
#define BM_CONFIG_MAX_COUNTERS BM_MAX_PMU_COUNTERS
#endif
#ifndef BM_CONFIG_MAX_PMU_FAMILIES
#define BM_CONFIG_MAX_PMU_FAMILIES 2
#endif
/* 1: the firmware has its own PMU driver. */
#ifndef BM_CONFIG_USER_SUPPLIED_PMU_DRIVER
#define BM_CONFIG_USER_SUPPLIED_PMU_DRIVER 0
#endif
/* 1: memory-mapped registers are reached through the firmware's functions. */
#ifndef BM_CONFIG_USER_SUPPLIED_REGISTERS
#define BM_CONFIG_USER_SUPPLIED_REGISTERS 0
#endif

/* These two stand in for null arguments of barman_initialize. */
#ifndef BM_CONFIG_TARGET_NAME
#define BM_CONFIG_TARGET_NAME "firmware"
#endif
#ifndef BM_CONFIG_CLOCK_INFO
#define BM_CONFIG_CLOCK_INFO 0, 0, 0, 0
#endif

/* PROCESSOR(midr, how many events, the events or 0) */
#ifndef BM_CONFIG_PROCESSORS
#define BM_CONFIG_PROCESSORS(PROCESSOR)
#endif
/* CHART(name, composition, rendering, flags), and
 * SERIES(number, identifier, SAMPLED or PER_CPU or GLOBAL, chart, name, units, description, colour, multiplier, class,
 * display) */
#ifndef BM_CONFIG_NUM_CUSTOM_COUNTERS
#define BM_CONFIG_NUM_CUSTOM_COUNTERS 0
#define BM_CONFIG_NUM_CUSTOM_CHARTS 0
#define BM_CONFIG_CHARTS(CHART)
#define BM_CONFIG_SERIES(SERIES)
#endif

#if BM_CONFIG_USE_DATASTORE < 0 || BM_CONFIG_USE_DATASTORE > 5
#error "BM_CONFIG_USE_DATASTORE must be from 0 to 5"
#endif
#if BM_CONFIG_MAX_CORES < 1 || BM_CONFIG_MAX_COUNTERS < 1 || BM_CONFIG_MAX_PMU_FAMILIES < 1
#error "BM_CONFIG_MAX_CORES, _MAX_COUNTERS and _MAX_PMU_FAMILIES must be at least 1"
#endif
#if BM_CONFIG_MAX_COUNTERS > BM_MAX_PMU_COUNTERS
#error "BM_CONFIG_MAX_COUNTERS is more than the format holds: 32, or 6 on Cortex-M"
#endif
#if BM_CONFIG_ITM_MIN_PORT_NUMBER > 31
#error "BM_CONFIG_ITM_MIN_PORT_NUMBER must be below 32"
#endif
#if BM_CONFIG_DWT_SAMPLE_PERIOD % (BM_CONFIG_DWT_SAMPLE_PERIOD > 1024 ? 1024 : 64) != 0 ||                             \
    BM_CONFIG_DWT_SAMPLE_PERIOD > 16384
#error "BM_CONFIG_DWT_SAMPLE_PERIOD must be a multiple of 64 up to 1024, or of 1024 up to 16384"
#endif

#define BM_HAS_RAM_STORE                                                                                               \
    (BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_LINEAR_RAM_BUFFER ||                                           \
     BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_CIRCULAR_RAM_BUFFER)

#endif
