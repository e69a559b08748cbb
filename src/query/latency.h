/* How long waits took: per system call or probe, and for time off the CPU per stack. */
#ifndef TPROF_QUERY_LATENCY_H
#define TPROF_QUERY_LATENCY_H

#include "query/selection.h"

typedef struct {
    Id event;
    const char *call;
    const char *stack; /* outermost first, with semicolons; NULL unless grouped by stack */
    Id function;       /* the innermost of the program's own code, or NO_ID */
    uint64_t count, unpaired;
    uint64_t total, p50, p99, max; /* ns */
} Latency;

typedef VEC(Latency) Latencies;

/* Adds the rows of a selection of waits. Their texts live in `arena`. */
void add_latencies(const Selection *selection, Arena *arena, Latencies *rows);
/* Adds the names of a stack's visible frames, outermost first, with semicolons between. */
void add_folded_stack(const Selection *selection, Id leaf, Buf *out);

#endif
