#include "query/scope.h"

const char *filter_name(FilterKind kind)
{
    static const char *const names[FILTER_KINDS] = {"focus", "ignore", "hide",     "prune",
                                                    "where", "time",   "no-kernel"};
    return names[kind];
}

bool time_range_parse(const char *text, TimeRange *range, Error *error)
{
    Span from;
    Span to;
    *range = (TimeRange){0, UNKNOWN - 1};
    bool valid = span_split(span_of(text), ",", &from, &to) && !span_has(to, ",");
    valid = valid && (!from.len || span_to_fixed(from, 9, &range->from)) &&
            (!to.len || span_to_fixed(to, 9, &range->to));
    if (!valid)
        return fail(error, STATUS_USAGE,
                    "'%s' is no range of time: write FROM,TO in seconds; either may be empty",
                    text);
    return range->from <= range->to ||
           fail(error, STATUS_USAGE, "the range '%s' ends before it starts", text);
}

bool where_parse(const char *text, Where *where, Error *error)
{
    Span name;
    Span pattern;
    if (!span_split(span_of(text), "=", &name, &pattern))
        return fail(error, STATUS_USAGE, "'%s' is no condition: write KEY=REGEX or KEY!=REGEX",
                    text);
    where->negated = span_chop(&name, "!");
    where->pattern = pattern.at;
    return key_parse(name, &where->key, error);
}

static bool check_filter(Filter filter, Error *error)
{
    Where where = {.pattern = filter.text};
    TimeRange range;
    if (filter.kind == FILTER_NO_KERNEL) return true;
    if (filter.kind == FILTER_TIME) return time_range_parse(filter.text, &range, error);
    if (filter.kind == FILTER_WHERE && !where_parse(filter.text, &where, error)) return false;
    Regex *regex = regex_compile(where.pattern, error);
    bool valid = regex != NULL;
    regex_free(regex);
    return valid;
}

bool scope_add(Scope *scope, Filter filter, Error *error)
{
    if (scope->filter_count == MAX_FILTERS)
        return fail(error, STATUS_USAGE, "at most %d filters can be stacked", MAX_FILTERS);
    if (!check_filter(filter, error)) return false;
    scope->filters[scope->filter_count++] = filter;
    return true;
}

/* Or anything else that a pack without a timeline has dropped. */
bool scope_needs_times(const Scope *scope)
{
    bool needs = scope->weight != NULL;
    for (size_t i = 0; i < scope->filter_count; i++)
        needs |= scope->filters[i].kind == FILTER_TIME || scope->filters[i].kind == FILTER_WHERE;
    return needs;
}

bool scope_equal(const Scope *a, const Scope *b)
{
    bool same = a->event == b->event && a->filter_count == b->filter_count &&
                !compare_text(a->weight, b->weight) && a->no_inline == b->no_inline &&
                a->baseline == b->baseline &&
                (!a->baseline || !compare_text(a->against, b->against)) &&
                a->unshaped == b->unshaped && a->stated_for == b->stated_for;
    for (size_t i = 0; same && i < a->filter_count; i++)
        same = a->filters[i].kind == b->filters[i].kind &&
               !compare_text(a->filters[i].text, b->filters[i].text);
    return same;
}

/* A range or a host stays the pivot while further filters narrow both sides. */
size_t scope_pivot(const Scope *scope)
{
    size_t pivot = NOT_FOUND;
    int best = 1;
    for (size_t i = 0; i < scope->filter_count; i++) {
        const Filter *filter = &scope->filters[i];
        int rank = filter->kind == FILTER_TIME    ? 4
                   : filter->kind == FILTER_WHERE ? 2 + span_starts(span_of(filter->text), "host")
                                                  : filter->kind <= FILTER_IGNORE;
        if (rank < best) continue;
        best = rank;
        pivot = i;
    }
    return pivot;
}

TimeRange scope_time(const Profile *profile, const Scope *scope)
{
    const EventTotals *totals = event_totals(profile, scope->event);
    TimeRange range = {totals->first_time, totals->last_time};
    for (size_t i = 0; i < scope->filter_count; i++) {
        TimeRange filter;
        Error ignored;
        if (scope->filters[i].kind == FILTER_TIME &&
            time_range_parse(scope->filters[i].text, &filter, &ignored))
            range = (TimeRange){MAX(range.from, filter.from), MIN(range.to, filter.to)};
    }
    range.to = MAX(range.from, range.to);
    return range;
}
