/* A library for `family` to load. */
#include "work.h"

DEFINE_WORK(in_library)
