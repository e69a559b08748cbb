/* Self and total for each distinct value of some keys. */
#ifndef TPROF_QUERY_TALLY_H
#define TPROF_QUERY_TALLY_H

#include "query/selection.h"

typedef struct {
    Id function; /* stands for all with the same function keys; 0 if there are none */
    Id party;    /* the values of the other keys */
    Amount self[SIDE_COUNT], total[SIDE_COUNT];
} Group;

/* What a report or a listing states about a group. */
typedef struct {
    uint64_t samples, weight;
    double self_pct, total_pct;
    bool present;
} Stated;

typedef struct {
    Grouping grouping;
    bool by_function, by_party;
    const Selection *sides[SIDE_COUNT]; /* the baseline may be NULL */
    VEC(Group) groups;
    VEC(const Sample *) parties; /* a sample of each */
    bool by_leaf;                /* a sample's group follows from its leaf alone */
    Id *self_groups;             /* per current leaf if so, else per kept sample */
    Id *stand_in;                /* per function */
    bool own_stand_ins;          /* every function stands for itself */
    Stated *stated[SIDE_COUNT];  /* per group, or NULL */
    HashIndex index;
} Tally;

/* Free the tally whatever the result. */
bool tally_make(ProfileIndex *index, const Selection *const sides[SIDE_COUNT],
                const Grouping *grouping, Tally *tally, Error *error);
/* The group for a function's stand-in and a party, which is added if it is new. */
Id tally_group(Tally *tally, Id function, Id party);
void tally_free(Tally *tally);

/* The group that a current sample's self went to. */
static inline Id tally_group_of(const Tally *tally, const Kept *kept)
{
    const Selection *selection = tally->sides[SIDE_CURRENT];
    return tally->self_groups[tally->by_leaf ? bits_rank(&selection->leaves, kept->leaf)
                                             : (Id)(kept - selection->kept.at)];
}

/* Per group, whether any of its keys matches; and what the matches have together, each sample
 * counted once. The caller frees the flags. */
bool *tally_match(ProfileIndex *index, const Tally *tally, Regex *regex, Amount *self,
                  Amount *total);

#endif
