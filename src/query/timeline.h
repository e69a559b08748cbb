/* Weight over time, in buckets. */
#ifndef TPROF_QUERY_TIMELINE_H
#define TPROF_QUERY_TIMELINE_H

#include "query/tally.h"

typedef struct {
    uint64_t start, step; /* ns */
    size_t count;
} Buckets;

/* `count` buckets that cover the range. */
Buckets buckets_over(TimeRange range, size_t count);
/* For each group in turn, its self in every bucket. The caller frees that. */
float *timeline_by_group(const Tally *tally, Buckets buckets);
float *timeline_of_all(const Selection *selection, Buckets buckets);

typedef struct {
    size_t count;
    uint64_t period, length; /* medians, in ns */
    TimeRange longest;
} Stalls;

/* Gaps in which nothing was sampled for far longer than usual. `period` is 0 unless they recur
 * evenly. */
Stalls find_stalls(const Selection *selection);

#endif
