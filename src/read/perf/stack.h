/* A sample's stack: from its call chain, or unwound from its registers and stack bytes. */
#ifndef TPROF_READ_PERF_STACK_H
#define TPROF_READ_PERF_STACK_H

#include "read/perf/resolver.h"
#include "read/perf/sample.h"

/* Sets `frames` to its locations, innermost first. */
void sample_frames(Resolver *resolver, Machine *machine, const Record *record,
                   const SampleFields *fields, IdVec *frames);

#endif
