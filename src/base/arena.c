#include "base/arena.h"

#include "base/buf.h"

#include <stdlib.h>

enum { SMALLEST_CHUNK = 4096, LARGEST_CHUNK = 1 << 20 };

struct ArenaChunk {
    struct ArenaChunk *next;
    uint64_t data[];
};

void *arena_alloc(Arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size >= arena->left) {
        size_t usual = MIN(MAX(arena->bytes, SMALLEST_CHUNK), LARGEST_CHUNK);
        arena->left = MAX(size, usual);
        struct ArenaChunk *chunk = mem_alloc(sizeof *chunk + arena->left);
        chunk->next = arena->chunks;
        arena->chunks = chunk;
        arena->free = (char *)chunk->data;
        arena->bytes += arena->left;
    }
    void *memory = arena->free;
    arena->free += size;
    arena->left -= size;
    return memory;
}

const char *arena_copy(Arena *arena, Span span)
{
    char *copy = arena_alloc(arena, span.len + 1);
    memcpy(copy, span.at, span.len);
    copy[span.len] = '\0';
    return copy;
}

const char *arena_vprintf(Arena *arena, const char *format, va_list args)
{
    Buf text = {0};
    buf_vprintf(&text, format, args);
    const char *copy = arena_copy(arena, buf_span(&text));
    buf_free(&text);
    return copy;
}

const char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void arena_free(Arena *arena)
{
    while (arena->chunks) {
        struct ArenaChunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
    *arena = (Arena){0};
}
