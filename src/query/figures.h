/* The numbers to show for a group, and how they changed against a baseline. */
#ifndef TPROF_QUERY_FIGURES_H
#define TPROF_QUERY_FIGURES_H

#include "query/tally.h"

/* Each is UNKNOWN or NAN where the capture can't tell. */
typedef struct {
    uint64_t samples, total_samples, self, total;
    double self_pct, total_pct;
} Shown;

Shown group_figures(const Tally *tally, Id group, Side side, bool relative);

typedef enum { DIFF_AUTO, DIFF_ABSOLUTE, DIFF_RATE, DIFF_SHARE, DIFF_MODES } DiffMode;

typedef struct {
    const Selection *sides[SIDE_COUNT];
    DiffMode mode;
    double scale[SIDE_COUNT]; /* from a side's weight to the unit that is compared */
} Comparison;

typedef enum { VERDICT_UNKNOWN, VERDICT_NOISE, VERDICT_SIGNIFICANT } Verdict;

typedef struct {
    double base, now, delta; /* NAN where unknown */
    Verdict verdict;
} Change;

const char *diff_mode_name(DiffMode mode);
/* Settles the mode: reports have only shares, and parts of one capture differ in length. */
bool comparison_make(const Selection *const sides[SIDE_COUNT], DiffMode wanted,
                     Comparison *comparison, Error *error);
Change compare_amounts(const Comparison *comparison, const Amount amounts[SIDE_COUNT]);
Change group_change(const Comparison *comparison, const Tally *tally, Id group, bool total);
/* Ranks regressions. Growth counts by its size, and by how much of the function it is: that puts
 * the caller that does more work above both `main` and the helper that it shares with others. */
double blame(Change total);

#endif
