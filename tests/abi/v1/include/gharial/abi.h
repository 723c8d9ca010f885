/* The whole provider ABI. docs/providers.md shows how the parts fit together. */
#ifndef GHARIAL_ABI_H
#define GHARIAL_ABI_H

#include <gharial/abi/ext/adopt.h>
#include <gharial/abi/ext/clock.h>
#include <gharial/abi/ext/cpus.h>
#include <gharial/abi/ext/doctor.h>
#include <gharial/abi/ext/gaps.h>
#include <gharial/abi/ext/names.h>
#include <gharial/abi/ext/options.h>
#include <gharial/abi/ext/perf.h>
#include <gharial/abi/ext/raw.h>
#include <gharial/abi/ext/restate.h>
#include <gharial/abi/ext/spans.h>
#include <gharial/abi/ext/system.h>
#include <gharial/abi/ext/wake.h>
#include <gharial/abi/ext/window.h>
#include <gharial/abi/host.h>
#include <gharial/abi/provider.h>

#endif
