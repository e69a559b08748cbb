#include "query/timeline.h"

#include "base/sort.h"

Buckets buckets_over(TimeRange range, size_t count)
{
    return (Buckets){range.from, (range.to - range.from) / count + 1, count};
}

static float *fill(const Selection *selection, const Id *row_of_kept, size_t rows, Buckets buckets)
{
    float *values = mem_zeroed(rows * buckets.count, sizeof *values);
    for (size_t i = 0; i < selection->kept.len; i++) {
        const Kept *kept = &selection->kept.at[i];
        uint64_t bucket = (kept_sample(selection, kept)->time - buckets.start) / buckets.step;
        if (bucket < buckets.count)
            values[(row_of_kept ? row_of_kept[i] : 0) * buckets.count + bucket] +=
                (float)kept->weight;
    }
    return values;
}

float *timeline_by_group(const Tally *tally, Buckets buckets)
{
    return fill(tally->sides[SIDE_CURRENT], tally->group_of_kept, tally->groups.len, buckets);
}

float *timeline_of_all(const Selection *selection, Buckets buckets)
{
    return fill(selection, NULL, 1, buckets);
}

typedef VEC(uint64_t) Times;

static uint64_t median(Times *values)
{
    vec_sort_by_key(*values);
    return values->len ? values->at[values->len / 2] : 0;
}

static uint64_t even_period(Times *intervals)
{
    uint64_t period = median(intervals);
    size_t near = 0;
    vec_each (interval, *intervals)
        near += *interval > period - period / 5 && *interval < period + period / 5;
    return intervals->len >= 2 && near * 3 >= intervals->len * 2 ? period : 0;
}

Stalls find_stalls(const Selection *selection)
{
    enum { TIMES_USUAL = 20, SHORTEST_NS = 10000000, FEWEST_SAMPLES = 100 };
    Times times = {0};
    Times gaps = {0};
    Times intervals = {0};
    Stalls stalls = {0};
    vec_each (kept, selection->kept)
        if (kept_sample(selection, kept)->time != UNKNOWN)
            vec_push(times, kept_sample(selection, kept)->time);
    vec_sort_by_key(times);
    for (size_t i = 1; i < times.len; i++) vec_push(gaps, times.at[i] - times.at[i - 1]);
    uint64_t usual = median(&gaps);
    uint64_t previous = UNKNOWN;
    gaps.len = 0;
    for (size_t i = 1; times.len >= FEWEST_SAMPLES && i < times.len; i++) {
        uint64_t gap = times.at[i] - times.at[i - 1];
        if (gap < SHORTEST_NS || gap / TIMES_USUAL < usual) continue;
        vec_push(gaps, gap);
        if (previous != UNKNOWN) vec_push(intervals, times.at[i - 1] - previous);
        previous = times.at[i - 1];
        if (gap > stalls.longest.to - stalls.longest.from)
            stalls.longest = (TimeRange){times.at[i - 1], times.at[i]};
    }
    stalls.count = gaps.len;
    stalls.length = median(&gaps);
    stalls.period = even_period(&intervals);
    vec_free(times);
    vec_free(gaps);
    vec_free(intervals);
    return stalls;
}
