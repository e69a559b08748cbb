/* Memory that never moves and is freed all at once. A zeroed Arena is empty. */
#ifndef TPROF_BASE_ARENA_H
#define TPROF_BASE_ARENA_H

#include "base/span.h"

#include <stdarg.h>

typedef struct {
    struct ArenaChunk *chunks;
    char *free;
    size_t left, bytes;
} Arena;

/* Uninitialised, and aligned to eight bytes. */
NEVER_NULL void *arena_alloc(Arena *arena, size_t size);
/* A terminated copy. */
NEVER_NULL const char *arena_copy(Arena *arena, Span span);
PRINTF_LIKE(2) NEVER_NULL const char *arena_printf(Arena *arena, const char *format, ...);
__attribute__((format(printf, 2, 0))) NEVER_NULL const char *
arena_vprintf(Arena *arena, const char *format, va_list args);
void arena_free(Arena *arena);

#endif
