/* The records that describe samples: where they were taken, by whom, and of which event. */
#ifndef TPROF_MODEL_SAMPLES_H
#define TPROF_MODEL_SAMPLES_H

#include "base/intern.h"

#include <math.h>

/* For counts, weights, times and addresses that the capture doesn't give. */
#define UNKNOWN UINT64_MAX
/* For pids, tids and CPUs, where -1 is a value that perf prints. */
#define NO_NUMBER INT32_MIN
#define NS_PER_SECOND 1000000000U

typedef enum { KIND_USER, KIND_KERNEL, KIND_JIT, KIND_INLINED, KIND_COUNT } FrameKind;

/* A symbol in a DSO. */
typedef struct {
    StrId name, dso; /* either may be unknown; dso is a base name */
    uint32_t serial; /* keeps a report's nameless rows apart */
    FrameKind kind;  /* as first seen; not part of the identity */
} Function;

/* One build of a DSO. */
typedef struct {
    StrId path, build_id;
    StrId seen_build_id; /* from a record beside frames that name only the path; not identity */
} Module;

typedef struct {
    uint64_t start, size, file_offset;
    Id module;
} Mapping;

typedef struct {
    uint64_t address; /* as printed: a run-time address or a file offset */
    uint64_t offset;  /* from the start of the function, or of an inlined frame's host */
    Id function;
    StrId file;
    uint32_t line;
    /* These fill one word, so there is no padding. A large capture has a million locations. */
    Id module : 28;
    FrameKind kind : 3;
    bool inlined : 1; /* the frame above is its host */
} Location;

_Static_assert(sizeof(Location) == 32, "locations are compared byte by byte");

/* Memory runs out long before the ids do. */
static inline void location_set_module(Location *location, Id module)
{
    location->module = module & 0xfffffff;
}

/* What id 0 means in each array. */
enum { NO_STACK_FUNCTION = 0, NO_STACK_LOCATION = 0, NO_MODULE = 0 };

/* A baseline is loaded into the same profile, so both sides share functions and stacks. */
typedef enum { SIDE_CURRENT, SIDE_BASELINE, SIDE_COUNT } Side;

typedef struct {
    Id event;
    Side side;
    StrId host, comm;
    int32_t pid, tid, cpu;
} Context;

/* What is left of a context where only totals per stack are kept. */
static inline Context timeless_context(Context context)
{
    context.pid = context.tid = context.cpu = NO_NUMBER;
    return context;
}

/* Samples without a time that agree in the first three fields are stored as one. */
typedef struct {
    Id stack, context;
    StrId payload;
    uint32_t count; /* samples behind this record; 0 where only a weight is given */
    uint64_t time;  /* ns */
    uint64_t weight;
} Sample;

typedef VEC(Sample) SampleVec;

typedef enum {
    FORMAT_PERF_SCRIPT,
    FORMAT_PERF_REPORT,
    FORMAT_ANNOTATE,
    FORMAT_LINETIMES,
    FORMAT_FOLDED,
    FORMAT_STACK_COUNTS,
    FORMAT_PERF_DATA,
    FORMAT_PPROF,
    FORMAT_PACK,
    FORMAT_COUNT
} Format;

typedef enum { UNIT_COUNT, UNIT_NANOSECONDS, UNIT_MICROSECONDS, UNIT_BYTES, UNIT_KINDS } Unit;

/* What an event's figures rest on. Only the best that it has is used, so nothing counts twice. */
typedef enum { BASIS_NONE, BASIS_LINES, BASIS_LISTINGS, BASIS_REPORT, BASIS_SAMPLES } Basis;

typedef struct {
    Basis basis;
    uint64_t weight, samples;
    uint64_t first_time, last_time;
    bool has_stacks, has_symbols, has_dso, has_comm, has_tid, has_cpu, has_payload, many_hosts;
} EventTotals;

typedef enum {
    EVENT_SAMPLED,
    EVENT_TRACEPOINT,
    EVENT_WAIT, /* durations derived from pairs of tracepoints */
    EVENT_KINDS
} EventKind;

typedef struct {
    StrId name;
    Format format;
    EventKind kind;
    Unit unit;
    uint32_t decimals;                      /* weights are multiples of 10^-decimals */
    bool preferred;                         /* the capture names it as its default */
    uint64_t stated_samples, stated_weight; /* from a listing's header */
    EventTotals totals[SIDE_COUNT];
} Event;

/* Starts or ends of waits whose other half is not in the capture. */
typedef struct {
    Id event;
    StrId name;
    uint64_t count;
} Unpaired;

#endif
