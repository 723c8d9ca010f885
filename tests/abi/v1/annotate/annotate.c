/* The whole annotation library. Compile this file as C, with your own sources. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#include "src/definitions.c"
#include "src/lane.c"
#include "src/lineage.c"
#include "src/memory.c"
#include "src/messages.c"
#include "src/process.c"
#include "src/recorders.c"
#include "src/spans.c"
#include "src/thread.c"
