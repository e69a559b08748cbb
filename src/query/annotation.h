/* A function instruction by instruction: from its listing, its binary, or else its offsets. */
#ifndef TPROF_QUERY_ANNOTATION_H
#define TPROF_QUERY_ANNOTATION_H

#include "query/code.h"
#include "query/flow.h"

typedef enum { ORIGIN_NONE, ORIGIN_LISTING, ORIGIN_CODE, ORIGIN_OFFSETS } Origin;

typedef struct {
    Id function, event;
    Origin origin;
    Instructions instructions;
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
