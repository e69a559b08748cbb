/* A stable radix sort for long arrays, where qsort would keep a key press waiting. */
#ifndef TPROF_BASE_SORT_H
#define TPROF_BASE_SORT_H

#include "base/vec.h"

/* Sorts items that start with a uint64_t by it. */
#define vec_sort_by_key(vec) sort_by_key((vec).at, (vec).len, sizeof *(vec).at)
void sort_by_key(void *items, size_t count, size_t size);

/* The same, by the upper 32 bits alone. */
void sort_by_high_half(uint64_t *items, size_t count);

#endif
