/* A function instruction by instruction: from its listing, its binary, or else its offsets. */
#ifndef TPROF_QUERY_ANNOTATION_H
#define TPROF_QUERY_ANNOTATION_H

#include "query/code.h"

typedef enum { FLOW_ON, FLOW_CALL, FLOW_BRANCH, FLOW_JUMP, FLOW_RETURN } Flow;

/* Counts are UNKNOWN, and shares NAN, where the capture doesn't give them. */
typedef struct {
    uint64_t address, offset;
    const char *text; /* NULL without the code */
    uint64_t samples, weight;
    double pct; /* of the function's self */
    Amount beneath;
    const char *file, *inlined;
    const char *source; /* the lines that a listing prints above it */
    uint32_t line;

    Flow flow;
    Id target;      /* the instruction that it jumps to, or NO_ID */
    Span callee;    /* the function that it calls or jumps to, if named */
    Id block;       /* the first instruction of its basic block */
    uint32_t loops; /* how many it lies in */
    uint64_t block_samples;
    double block_pct;
} Instruction;

typedef enum { ORIGIN_NONE, ORIGIN_LISTING, ORIGIN_CODE, ORIGIN_OFFSETS } Origin;

typedef struct {
    Id function, event;
    Origin origin;
    VEC(Instruction) instructions;
    uint64_t samples, weight;
    uint64_t whole; /* the event's weight, which time beneath calls is a share of */
    FoundCode code; /* also holds the remarks */
} Annotation;

/* Free the annotation whatever the result. */
bool annotate_function(Analysis *analysis, const Scope *scope, Id function, bool intel,
                       Annotation *annotation, Error *error);
void annotate_listing(const Profile *profile, const Listing *listing, Annotation *annotation);
/* The instruction with the most hits, or else the most beneath it. */
Id annotation_hottest(const Annotation *annotation);
void annotation_free(Annotation *annotation);

#endif
