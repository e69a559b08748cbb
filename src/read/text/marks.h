/* What a helper thread can tell about a block's lines without knowing the lines before them. */
#ifndef TPROF_READ_TEXT_MARKS_H
#define TPROF_READ_TEXT_MARKS_H

#include "read/text/known.h"

/* A line as two numbers and the text around them. Lines that differ only in those numbers have the
 * same pattern, so a reader that has parsed one of them can take the others unseen. */
typedef struct {
    uint64_t pattern; /* a hash */
    uint64_t numbers[2];
    uint64_t hash; /* of the whole line */
    uint32_t kind; /* the reader's own */
    Id meaning;    /* what the pattern is known with, or NO_ID */
} PatternLine;

/* Fills in the pattern, its kind and the numbers. False for a line of another kind. */
typedef bool PatternFinder(Span line, PatternLine *found);

/* A line's mark is the location of a known frame, or one of these. */
#define MARK_PATTERN 0x80000000U /* plus its index in `patterns` */
#define MARK_EMPTY (NO_ID - 1)
#define MARK_OTHER NO_ID

typedef struct {
    IdVec ends; /* of each line, before its newline */
    IdVec marks;
    VEC(PatternLine) patterns;
} MarkedLines;

/* LINE_HASH_PADDING bytes after the text must be readable. */
void mark_lines(Span text, const KnownLines *known, PatternFinder *find_pattern,
                MarkedLines *lines);
void marked_lines_free(MarkedLines *lines);

#endif
