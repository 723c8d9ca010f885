/* The sampler for LD_PRELOAD: it takes its settings from the environment, and samples every thread. */
#define GHARIAL_SAMPLER_PRELOADED
/* Its checked forms are inline functions with the names of those that are wrapped here. */
#undef _FORTIFY_SOURCE

#include "sampler.c"

#include "preload/allocations.c"
#include "preload/lifetime.c"
#include "preload/settings.c"
#include "preload/waits.c"
