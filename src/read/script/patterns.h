/* The two kinds of line that fill a large capture and rarely repeat whole: headers, which differ in
 * time and period, and new frames of known functions, which differ in address and offset. What the
 * parser made of one such line is kept for the others of its pattern. */
#ifndef TPROF_READ_SCRIPT_PATTERNS_H
#define TPROF_READ_SCRIPT_PATTERNS_H

#include "model/samples.h"
#include "read/script/syntax.h"
#include "read/text/marks.h"

enum { HEADER_TIME = 0, HEADER_PERIOD = 1, FRAME_ADDRESS = 0, FRAME_OFFSET = 1 };

typedef struct {
    uint64_t pattern;
    Id context;  /* of a header, or NO_ID */
    Id function; /* this and the rest are a frame's */
    Id module;
    FrameKind kind;
} ScriptPattern;

typedef struct {
    VEC(ScriptPattern) list;
    HashIndex index;
} ScriptPatterns;

PatternFinder script_find_pattern;

/* These keep a pattern only if the parser found the same numbers in the line. */
void patterns_add_header(ScriptPatterns *patterns, Span line, const ScriptHeader *header,
                         Id context);
void patterns_add_frame(ScriptPatterns *patterns, Span line, const ScriptFrame *frame,
                        const Location *location);

/* NULL if the pattern is new. */
static inline const ScriptPattern *patterns_find(const ScriptPatterns *patterns, uint64_t pattern)
{
    HashProbe probe = index_probe(pattern);
    for (Id id = 0; (id = index_next(&patterns->index, &probe)) != NO_ID;)
        if (patterns->list.at[id].pattern == pattern) return &patterns->list.at[id];
    return NULL;
}

static inline Location pattern_location(const ScriptPattern *pattern, const PatternLine *line)
{
    return (Location){.address = line->numbers[FRAME_ADDRESS],
                      .offset = line->numbers[FRAME_OFFSET],
                      .function = pattern->function,
                      .module = pattern->module,
                      .kind = pattern->kind,
                      .inlined = pattern->kind == KIND_INLINED};
}

void patterns_free(ScriptPatterns *patterns);

#endif
