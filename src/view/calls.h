/* What the call trees and the flame graph share: the tree that a spec asks for, and node cells. */
#ifndef TPROF_VIEW_CALLS_H
#define TPROF_VIEW_CALLS_H

#include "query/tree.h"
#include "view/table.h"

typedef struct {
    Amount total[SIDE_COUNT];
} NodeFigures;

typedef struct {
    Tree tree;
    VEC(NodeFigures) nodes; /* per row's item */
    bool *marked;           /* per function: its name matches */
} Calls;

enum {
    CALLS_PCT,
    CALLS_BAR,
    CALLS_WEIGHT,
    CALLS_SAMPLES,
    CALLS_DEPTH,
    CALLS_SYMBOL,
    CALLS_DSO,
    CALLS_START,
    CALLS_DELTA,
    CALLS_BASE,
    CALLS_STATUS,
    CALLS_SIGNIFICANT
};

/* Sets the table's data and columns. NULL on an error. */
Calls *calls_begin(Table *table, const Scope *scope, bool upward, Error *error);
/* Adds a row for a node. `parent_key` is 0 at the top. */
Row *calls_add_row(Table *table, uint64_t parent_key, Id function, const Amount total[SIDE_COUNT],
                   uint32_t depth);
Change calls_change(const Table *table, const Row *row);
Cell calls_cell(Table *table, const Row *row, int id);
void calls_release(Table *table);

#endif
