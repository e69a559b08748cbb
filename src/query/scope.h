/* Which samples a question is about: an event, and filters that apply in order. */
#ifndef TPROF_QUERY_SCOPE_H
#define TPROF_QUERY_SCOPE_H

#include "base/regex.h"
#include "query/keys.h"

typedef enum {
    FILTER_FOCUS,
    FILTER_IGNORE,
    FILTER_HIDE,
    FILTER_PRUNE,
    FILTER_WHERE,
    FILTER_TIME,
    FILTER_NO_KERNEL,
    FILTER_KINDS
} FilterKind;

typedef struct {
    FilterKind kind;
    const char *text; /* as on the command line */
} Filter;

enum { MAX_FILTERS = 64 };
#define AGAINST_REST "rest"

typedef struct {
    Id event;
    Filter filters[MAX_FILTERS];
    size_t filter_count;
    const char *weight;  /* "field:NAME", or NULL for the period */
    const char *against; /* compare with AGAINST_REST, or with a range of time; or NULL */
    bool no_inline;

    bool baseline; /* select what is compared against */
    bool unshaped; /* filters choose samples, but leave their stacks whole */
    Id stated_for; /* take this function's own graph from a report with Children; 0 for none */
} Scope;

typedef struct {
    uint64_t from, to; /* ns; both inclusive */
} TimeRange;

typedef struct {
    Key key;
    bool negated;
    const char *pattern;
} Where;

/* The option's name, without dashes. */
const char *filter_name(FilterKind kind);
bool time_range_parse(const char *text, TimeRange *range, Error *error);
bool where_parse(const char *text, Where *where, Error *error);
/* Checks the filter's text, and adds it. */
bool scope_add(Scope *scope, Filter filter, Error *error);
bool scope_needs_times(const Scope *scope);
bool scope_equal(const Scope *a, const Scope *b);
/* The place of the filter whose samples AGAINST_REST compares with the rest, or NOT_FOUND. */
size_t scope_pivot(const Scope *scope);
/* The range that the scope's time filters leave of its event. */
TimeRange scope_time(const Profile *profile, const Scope *scope);

#endif
