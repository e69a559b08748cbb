#include "read/text/known.h"

#include "base/hash.h"

typedef struct KnownTable {
    size_t mask;
    _Atomic(KnownLine *) slots[];
} KnownTable;

enum { FIRST_SIZE = 256, LONGEST_KEPT = 1 << 16 };

KnownLine *known_find(const KnownLines *known, Span text)
{
    KnownTable *table = atomic_load_explicit(&known->table, memory_order_acquire);
    if (!table) return NULL;
    for (size_t slot = hash_bytes(text.at, text.len);; slot++) {
        KnownLine *line =
            atomic_load_explicit(&table->slots[slot & table->mask], memory_order_acquire);
        if (!line || span_equal((Span){line->text, line->len}, text)) return line;
    }
}

static void place(KnownTable *table, KnownLine *line)
{
    size_t slot = hash_bytes(line->text, line->len);
    while (atomic_load_explicit(&table->slots[slot & table->mask], memory_order_relaxed)) slot++;
    atomic_store_explicit(&table->slots[slot & table->mask], line, memory_order_release);
}

/* The old table stays in the arena, as other threads may still be searching it. */
static KnownTable *grow(KnownLines *known, KnownTable *old)
{
    size_t size = old ? (old->mask + 1) * 4 : FIRST_SIZE;
    size_t bytes = sizeof *old + size * sizeof old->slots[0];
    KnownTable *table = memset(arena_alloc(&known->arena, bytes), 0, bytes);
    table->mask = size - 1;
    for (size_t i = 0; old && i <= old->mask; i++) {
        KnownLine *line = atomic_load_explicit(&old->slots[i], memory_order_relaxed);
        if (line) place(table, line);
    }
    atomic_store_explicit(&known->table, table, memory_order_release);
    return table;
}

void known_add(KnownLines *known, Span text, Id location)
{
    if (text.len > LONGEST_KEPT) return;
    KnownTable *table = atomic_load_explicit(&known->table, memory_order_relaxed);
    if (!table || known->count * 2 > table->mask) table = grow(known, table);
    KnownLine *line = arena_alloc(&known->arena, sizeof *line + text.len + 1);
    atomic_init(&line->next, NULL);
    line->location = location;
    line->len = (uint32_t)text.len;
    memcpy(line->text, text.at, text.len);
    line->text[text.len] = '\n';
    place(table, line);
    known->count++;
}

void known_free(KnownLines *known) { arena_free(&known->arena); }
