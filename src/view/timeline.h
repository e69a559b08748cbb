/* What the explorer needs of the time view to select a range in it. */
#ifndef TPROF_VIEW_TIMELINE_H
#define TPROF_VIEW_TIMELINE_H

#include "view/table.h"

/* The time that one cell of a row's series stands for. False for a row without a series. */
bool timeline_cell_range(const Table *table, const Row *row, size_t column, TimeRange *range);
size_t timeline_columns(const Table *table, const Row *row);

#endif
