/* Frame lines that were parsed before, with their locations. Most lines of a large capture are
 * such repeats. One thread adds lines while any number look them up, without locks. */
#ifndef TPROF_READ_TEXT_KNOWN_H
#define TPROF_READ_TEXT_KNOWN_H

#include "base/arena.h"
#include "base/vec.h"

#include <stdatomic.h>

typedef struct KnownLine {
    /* The line that followed this one last time: a guess that usually spares the hashing. */
    _Atomic(struct KnownLine *) next;
    Id location;
    uint32_t len;
    char text[]; /* ends with a newline, which `len` leaves out */
} KnownLine;

typedef struct {
    _Atomic(struct KnownTable *) table;
    size_t count;
    Arena arena;
} KnownLines;

KnownLine *known_find(const KnownLines *known, Span text);
void known_add(KnownLines *known, Span text, Id location);
void known_free(KnownLines *known);

#endif
