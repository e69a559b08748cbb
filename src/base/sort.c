#include "base/sort.h"

#include "base/hash.h"

enum { BITS = 11, BUCKETS = 1 << BITS };

static void distribute(const char *from, char *to, size_t count, size_t size, unsigned shift)
{
    size_t places[BUCKETS + 1] = {0};
    for (size_t i = 0; i < count; i++) places[(load_u64(from + i * size) >> shift) % BUCKETS + 1]++;
    for (size_t bucket = 1; bucket < BUCKETS; bucket++) places[bucket] += places[bucket - 1];
    for (size_t i = 0; i < count; i++)
        memcpy(to + places[(load_u64(from + i * size) >> shift) % BUCKETS]++ * size,
               from + i * size, size);
}

void sort_by_key(void *items, size_t count, size_t size)
{
    char *from = items;
    uint64_t varying = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= load_u64(from + i * size) ^ load_u64(from);
        sorted &= load_u64(from + i * size) >= load_u64(from + (i - 1) * size);
    }
    if (sorted) return;
    char *spare = mem_resize(NULL, count, size);
    char *to = spare;
    for (unsigned shift = 0; shift < 64 && varying >> shift; shift += BITS) {
        shift += (unsigned)__builtin_ctzll(varying >> shift);
        distribute(from, to, count, size, shift);
        char *filled = to;
        to = from;
        from = filled;
    }
    if (from != items) memcpy(items, from, count * size);
    free(spare);
}
