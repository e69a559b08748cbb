#include "read/text/known.h"

enum { FIRST_SIZE = 256 };

Id known_find(const KnownLines *known, Span text)
{
    KnownTable *table = known_table(known);
    return table ? known_look_up(table, known->hasher.one(text), text.len) : NO_ID;
}

static void place(KnownTable *table, uint64_t hash, uint32_t len, Id location)
{
    size_t slot = hash;
    while (atomic_load_explicit(&table->slots[slot & table->mask].hash, memory_order_relaxed))
        slot++;
    KnownLine *line = &table->slots[slot & table->mask];
    line->len = len;
    line->location = location;
    atomic_store_explicit(&line->hash, hash, memory_order_release);
}

static KnownTable *grow(KnownLines *known, KnownTable *old)
{
    size_t size = old ? (old->mask + 1) * (old->mask < UINT16_MAX ? 4 : 2) : FIRST_SIZE;
    KnownTable *table = mem_zeroed(1, sizeof *table + size * sizeof(KnownLine));
    table->mask = size - 1;
    for (size_t i = 0; old && i <= old->mask; i++) {
        uint64_t hash = atomic_load_explicit(&old->slots[i].hash, memory_order_relaxed);
        if (hash) place(table, hash, old->slots[i].len, old->slots[i].location);
    }
    vec_push(known->tables, table);
    known->bytes += size * sizeof(KnownLine);
    atomic_store_explicit(&known->table, table, memory_order_release);
    return table;
}

void known_add(KnownLines *known, Span text, Id location)
{
    KnownTable *table = known_table(known);
    if (!table || known->count * 2 > table->mask) table = grow(known, table);
    place(table, known->hasher.one(text), (uint32_t)text.len, location);
    known->count++;
}

void known_free(KnownLines *known)
{
    vec_each (table, known->tables) free(*table);
    vec_free(known->tables);
}
