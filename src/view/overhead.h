/* What the explorer needs to know of the overhead table beyond its cells. */
#ifndef TPROF_VIEW_OVERHEAD_H
#define TPROF_VIEW_OVERHEAD_H

#include "view/table.h"

/* Adds the filters that keep exactly the samples of a row's other keys than symbol and DSO. */
bool overhead_narrow(Table *table, const Row *row, Scope *scope);

#endif
