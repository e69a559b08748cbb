/* A profile with the means to answer questions about it. The latest selections and tallies are
 * kept, as most key presses ask about the same ones again. */
#ifndef TPROF_QUERY_ANALYSIS_H
#define TPROF_QUERY_ANALYSIS_H

#include "binary/preload.h"
#include "binary/sources.h"
#include "query/figures.h"
#include "query/timeline.h"

enum { SPARK_BUCKETS = 16 };

typedef struct Cached Cached;

typedef struct {
    const Profile *profile;
    ProfileIndex index;
    Finder *finder;
    Preloads preloads;
    Sources sources;
    VEC(Cached *) cache; /* least recently used first */
} Analysis;

/* Keeps results alive while something, such as a table, points into them. */
typedef VEC(Cached *) Holds;

void analysis_init(Analysis *analysis, const Profile *profile, Finder *finder, Progress *progress);
void analysis_free(Analysis *analysis);

bool scope_compares(const Profile *profile, const Scope *scope);
const Selection *analysis_select(Analysis *analysis, const Scope *scope, Holds *holds,
                                 Error *error);
/* The scope's selection and, where it compares, its baseline's. */
bool analysis_sides(Analysis *analysis, const Scope *scope, Holds *holds,
                    const Selection *sides[SIDE_COUNT], Error *error);
/* `keys` must outlive the analysis. Without `compare`, any baseline is left out. */
const Tally *analysis_tally(Analysis *analysis, const Scope *scope, const char *keys, bool compare,
                            Holds *holds, Error *error);
/* For each group of a tally that is held, its self over time. That is kept with the tally. */
const float *analysis_sparks(Analysis *analysis, const Tally *tally);
void holds_release(Holds *holds);

#endif
