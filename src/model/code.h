/* All that annotating a function needs from its binary. It comes from an ELF file or a pack. */
#ifndef TPROF_MODEL_CODE_H
#define TPROF_MODEL_CODE_H

#include "model/samples.h"

/* Holds from `address` up to the next one. */
typedef struct {
    uint64_t address;
    const char *file;
    const char *inlined; /* the functions inlined here, outermost first, or NULL */
    uint32_t line;
} CodeLine;

/* The name of what the instruction at `address` refers to. */
typedef struct {
    uint64_t address;
    const char *name;
} CodeName;

typedef struct {
    const char *file, *text;
    uint32_t line;
} SourceLine;

typedef struct {
    Id function, module;
    uint64_t address;     /* of the first byte, as objdump shows it; with the ids, its identity */
    uint32_t machine;     /* ELF's e_machine */
    uint64_t file_offset; /* of the same byte */
    const char *path;
    Span bytes;
    VEC(CodeLine) lines;
    VEC(CodeName) names;
    VEC(SourceLine) sources;
} CodeImage;

static inline void code_image_free(CodeImage *image)
{
    vec_free(image->lines);
    vec_free(image->names);
    vec_free(image->sources);
}

#endif
