/* The text of source lines. Files are looked for once, and kept. */
#ifndef TPROF_BINARY_SOURCES_H
#define TPROF_BINARY_SOURCES_H

#include "binary/finder.h"

typedef struct {
    Buf content;
    IdVec starts; /* of each line */
    bool searched;
} SourceFile;

typedef struct {
    Strings names;
    VEC(SourceFile) files; /* per name */
} Sources;

/* False if the file isn't found or is shorter. */
bool source_line(Sources *sources, const Finder *finder, const char *file, uint32_t line,
                 Span *text);
void sources_free(Sources *sources);

#endif
