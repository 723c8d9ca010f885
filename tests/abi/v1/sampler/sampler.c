/* The whole thread sampler. Compile this file as C, with your own sources and the annotation library. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#include "src/calls.c"
#include "src/control.c"
#include "src/counters.c"
#include "src/flush.c"
#include "src/images.c"
#include "src/output.c"
#include "src/perf.c"
#include "src/ticks.c"
#include "src/timer.c"
