#include "query/hosts.h"

#include "base/sort.h"

typedef struct {
    uint64_t function;
    Id host;
    double share;
} HostShare;

static int compare_doubles(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

static double median_of(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[count / 2] + values[(count - 1) / 2]) / 2;
}

/* `shares` has one per host, and is used up. */
static Spread spread_of(const Profile *profile, const Fleet *fleet, Id function, double *shares,
                        double *spare)
{
    size_t count = fleet->hosts.len;
    Spread spread = {.function = function,
                     .median = median_of(memcpy(spare, shares, count * sizeof *shares), count)};
    spread.least = spare[0];
    spread.most = spare[count - 1];
    for (Id host = 0; host < count; host++) {
        spare[host] = fabs(shares[host] - spread.median);
        int order = COMPARE(spare[host], spare[spread.furthest]);
        if (!order) order = COMPARE(shares[host], shares[spread.furthest]);
        if (order > 0 ||
            (!order &&
             compare_text(profile_text(profile, fleet->hosts.at[host].name),
                          profile_text(profile, fleet->hosts.at[spread.furthest].name)) < 0))
            spread.furthest = host;
    }
    spread.furthest_pct = shares[spread.furthest];
    double distance = spare[spread.furthest];
    uint64_t samples = fleet->hosts.at[spread.furthest].whole.count;
    double noise =
        samples ? sqrt(fmax(spread.furthest_pct, spread.median) * 100 / (double)samples) : 0;
    spread.outlier = count >= 3 && distance >= 1 && distance > 3 * noise &&
                     distance > 5 * median_of(spare, count);
    return spread;
}

bool fleet_make(Analysis *analysis, const Scope *scope, Holds *holds, Fleet *fleet, Error *error)
{
    *fleet =
        (Fleet){.tally = analysis_tally(analysis, scope, "symbol,dso,host", false, holds, error)};
    if (!fleet->tally) return false;
    vec_each (sample, fleet->tally->parties)
        vec_push(fleet->hosts,
                 (Host){.name = *sample ? sample_context(analysis->profile, *sample)->host : 0});
    vec_each (group, fleet->tally->groups)
        amount_add(&fleet->hosts.at[group->party].whole, group->self[SIDE_CURRENT]);
    VEC(HostShare) all = {0};
    vec_each (group, fleet->tally->groups)
        if (group->self[SIDE_CURRENT].weight)
            vec_push(all, (HostShare){group->function, group->party,
                                      (double)group->self[SIDE_CURRENT].weight * 100 /
                                          (double)fleet->hosts.at[group->party].whole.weight});
    vec_sort_by_key(all);
    double *shares = mem_zeroed(2 * fleet->hosts.len, sizeof *shares);
    vec_each (entry, all) {
        shares[entry->host] = entry->share;
        if (entry != &vec_last(all) && entry[1].function == entry->function) continue;
        vec_push(fleet->spreads, spread_of(analysis->profile, fleet, (Id)entry->function, shares,
                                           shares + fleet->hosts.len));
        memset(shares, 0, fleet->hosts.len * sizeof *shares);
    }
    free(shares);
    vec_free(all);
    return true;
}

void fleet_free(Fleet *fleet)
{
    vec_free(fleet->hosts);
    vec_free(fleet->spreads);
}
