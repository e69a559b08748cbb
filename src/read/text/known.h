/* Frame lines that were parsed before, with their locations. Most lines of a large capture are
 * such repeats. One thread adds lines while any number look them up, without locks.
 *
 * A line is known by its length and its 64-bit hash. Comparing the text too would double the time
 * of a load, to guard against odds of one in 10^9 for a capture of 200,000 distinct lines. */
#ifndef TPROF_READ_TEXT_KNOWN_H
#define TPROF_READ_TEXT_KNOWN_H

#include "read/text/line_hash.h"

#include <stdatomic.h>

typedef struct {
    _Atomic uint64_t hash; /* 0 while free; written last */
    uint32_t len;
    Id location;
} KnownLine;

typedef struct {
    size_t mask;
    size_t unused; /* keeps slots from straddling cache lines */
    KnownLine slots[];
} KnownTable;

typedef struct {
    _Atomic(KnownTable *) table;
    VEC(KnownTable *) tables; /* the older ones too, which other threads may still be searching */
    size_t count, bytes;
    LineHasher hasher;
} KnownLines;

/* NULL while there are no lines. */
static inline KnownTable *known_table(const KnownLines *known)
{
    return atomic_load_explicit(&known->table, memory_order_acquire);
}

static inline Id known_look_up(KnownTable *table, uint64_t hash, size_t len)
{
    for (size_t slot = hash;; slot++) {
        KnownLine *line = &table->slots[slot & table->mask];
        uint64_t own = atomic_load_explicit(&line->hash, memory_order_acquire);
        if (own == hash && line->len == len) return line->location;
        if (!own) return NO_ID;
    }
}

/* The line's location, or NO_ID. */
Id known_find(const KnownLines *known, Span text);
void known_add(KnownLines *known, Span text, Id location);
void known_free(KnownLines *known);

#endif
