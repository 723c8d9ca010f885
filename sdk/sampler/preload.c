/* The sampler for LD_PRELOAD: it takes its settings from the environment, and samples every thread. */
#define GHARIAL_SAMPLER_PRELOADED
/* Its checked forms are inline functions with the names of those that are wrapped here. */
#undef _FORTIFY_SOURCE
/* It would rename the wrappers, but not the functions that they look up. */
#undef _TIME_BITS

#include "sampler.c"

#include "preload/allocations.c"
#include "preload/lifetime.c"
#include "preload/settings.c"
#include "preload/waits.c"
