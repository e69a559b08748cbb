#include "base/mem.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

static void *checked(void *memory)
{
    if (memory) return memory;
    fputs("tprof: out of memory; --max-memory keeps what fits\n", stderr);
    exit(EXIT_FAILURE);
}

enum { HUGE_PAGE = 2 << 20, MALLOC_OVERHEAD = 32 };

/* Large arrays are walked at random, where huge pages spare most misses of the TLB. The kernel
 * aligns a mapping for them if its length is a multiple of theirs. */
static size_t padded_size(size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2) checked(NULL);
    return bytes < HUGE_PAGE ? MAX(bytes, 1)
                             : (bytes + MALLOC_OVERHEAD + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE -
                                   MALLOC_OVERHEAD;
}

static void *advised(void *memory, size_t bytes)
{
    size_t into_page = (uintptr_t)checked(memory) % 4096;
    if (bytes >= HUGE_PAGE - MALLOC_OVERHEAD && into_page <= MALLOC_OVERHEAD)
        madvise((char *)memory - into_page, bytes + MALLOC_OVERHEAD, MADV_HUGEPAGE);
    return memory;
}

/* An array that is made at its full size leaves its padding out, as that would be wasted. */
static size_t whole_huge_pages(size_t bytes)
{
    return MAX(bytes / HUGE_PAGE * HUGE_PAGE, MALLOC_OVERHEAD) - MALLOC_OVERHEAD;
}

void mem_start(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE / 2);
    mallopt(M_TRIM_THRESHOLD, 4 * HUGE_PAGE);
#endif
}

void mem_keep_freed(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 16 * HUGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 32 * HUGE_PAGE);
#endif
}

void mem_trim(void)
{
#ifdef M_TRIM_THRESHOLD
    malloc_trim(0);
#endif
}

void *mem_alloc(size_t size) { return mem_resize(NULL, size, 1); }

void *mem_zeroed(size_t count, size_t size)
{
    size_t bytes = padded_size(count, size);
    return advised(calloc(1, bytes), whole_huge_pages(count * size));
}

void *mem_resize(void *memory, size_t count, size_t size)
{
    size_t bytes = padded_size(count, size);
    size_t huge = memory ? bytes : whole_huge_pages(count * size);
    return advised(realloc(memory, bytes), huge);
}

/* Copies the rest of the first line of `path` that starts with `label`. */
static bool read_labelled(const char *path, const char *label, char *out, size_t size)
{
    FILE *file = fopen(path, "re");
    if (!file) return false;
    char line[512];
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, label, strlen(label)) == 0;
    fclose(file);
    if (found)
        snprintf(out, size, "%.*s", (int)strcspn(line + strlen(label), "\n"), line + strlen(label));
    return found;
}

static uint64_t read_limit(const char *path, const char *label, uint64_t unit)
{
    char text[64];
    char *end = text;
    uint64_t value = read_labelled(path, label, text, sizeof text) ? strtoull(text, &end, 10) : 0;
    return end == text ? UINT64_MAX : value * unit;
}

/* A limit on any ancestor of this process's cgroup applies too. */
static uint64_t cgroup_limit(void)
{
    uint64_t limit = read_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", 1);
    char group[400];
    if (!read_labelled("/proc/self/cgroup", "0::", group, sizeof group)) return limit;
    for (char *cut = group + strlen(group); cut; cut = strrchr(group, '/')) {
        char path[512];
        *cut = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/memory.max", group);
        uint64_t here = read_limit(path, "", 1);
        limit = MIN(limit, here);
    }
    return limit;
}

uint64_t mem_available(void)
{
    uint64_t least = read_limit("/proc/meminfo", "MemAvailable:", 1024);
    uint64_t group = cgroup_limit();
    least = MIN(least, group);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        least = MIN(least, (uint64_t)limit.rlim_cur / 2);
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        least = MIN(least, (uint64_t)limit.rlim_cur / 2);
    return least;
}
