/* The whole agent, as one unit: compile this file alone. Each part uses only those above it. */
#include "barman.h"

#if !BARMAN_DISABLED

#include "src/layout.h"
#include "src/registers.h"

#if defined(__aarch64__)
#include "src/cpu_aarch64.h"
#elif BM_IS_M_PROFILE
#include "src/cpu_cortex_m.h"
#elif defined(__arm__)
#include "src/cpu_aarch32.h"
#else
#error "barman runs on Arm; define BARMAN_DISABLED as 1 for other targets"
#endif

#include "src/exclusion.c"

#include "src/header.c"

#include "src/counters.c"

#if BM_HAS_RAM_STORE
#include "src/store_ram.c"
#elif BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_USER_SUPPLIED
#include "src/store_user.c"
#else
#include "src/store_stream.c"
#endif

#include "src/recording.c"

#include "src/setup.c"

#endif
