#include "model/profile.h"

void profile_free(Profile *profile)
{
    vec_each (listing, profile->listings) vec_free(listing->instructions);
    vec_each (image, profile->images) code_image_free(image);
    vec_each (table, profile->line_tables) {
        vec_free(table->lines);
        vec_free(table->edges);
    }
    void *arrays[] = {profile->functions.at,    profile->modules.at,     profile->mappings.at,
                      profile->locations.at,    profile->frames.at,      profile->contexts.at,
                      profile->events.at,       profile->samples.at,     profile->unpaired.at,
                      profile->reports.at,      profile->report_rows.at, profile->self_paths.at,
                      profile->stated_paths.at, profile->listings.at,    profile->line_tables.at,
                      profile->images.at,       profile->captures.at,    profile->notes.at};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    strings_free(&profile->strings);
    *profile = (Profile){0};
}

const char *function_label(const Profile *profile, Id function)
{
    const char *name = function_name(profile, function);
    return name ? name : "(no name)";
}

const char *event_label(const Profile *profile, Id event)
{
    const Event *record = &profile->events.at[event];
    return record->name ? profile_text(profile, record->name) : format_name(record->format);
}

const Listing *profile_listing(const Profile *profile, Id function, Id event)
{
    const Listing *found = NULL;
    vec_each (listing, profile->listings)
        if (listing->function == function &&
            (!found || (listing->event == event && found->event != event)))
            found = listing;
    return found;
}

const LineTable *profile_line_table(const Profile *profile, Id function, Id event)
{
    const LineTable *found = NULL;
    vec_each (table, profile->line_tables)
        if (table->function == function &&
            (!found || (table->event == event && found->event != event)))
            found = table;
    return found;
}

static int compare_importance(const Event *a, const Event *b)
{
    const EventTotals *x = &a->totals[SIDE_CURRENT];
    const EventTotals *y = &b->totals[SIDE_CURRENT];
    int order = COMPARE(MIN(x->basis, BASIS_REPORT), MIN(y->basis, BASIS_REPORT));
    if (!order) order = COMPARE(a->kind != EVENT_WAIT, b->kind != EVENT_WAIT);
    if (!order) order = COMPARE(a->preferred, b->preferred);
    /* Adding one turns UNKNOWN into the least. */
    return order ? order : COMPARE(x->samples + 1, y->samples + 1);
}

Id profile_default_event(const Profile *profile)
{
    Id best = 0;
    for (Id event = 1; event < profile->events.len; event++) {
        int order = compare_importance(&profile->events.at[event], &profile->events.at[best]);
        /* Names settle ties, so that the order of the files doesn't. */
        if (order > 0 ||
            (order == 0 && strcmp(event_label(profile, event), event_label(profile, best)) < 0))
            best = event;
    }
    return best;
}

/* "cycles:ppp" and "cycles:u" count the same thing. */
static Span without_modifiers(Span name)
{
    size_t colon = span_find_last(name, ":");
    return colon != NOT_FOUND && span_only(span_from(name, colon + 1), "ukhHGpPSDIW")
               ? span_head(name, colon)
               : name;
}

Id profile_baseline_event(const Profile *profile, Id event)
{
    if (profile->events.at[event].totals[SIDE_BASELINE].basis >= BASIS_REPORT) return event;
    Span name = without_modifiers(profile_span(profile, profile->events.at[event].name));
    for (Id other = 0; other < profile->events.len; other++) {
        const Event *candidate = &profile->events.at[other];
        Span its_name = without_modifiers(profile_span(profile, candidate->name));
        if (candidate->totals[SIDE_BASELINE].basis >= BASIS_REPORT &&
            (!name.len || !its_name.len || span_equal(name, its_name)))
            return other;
    }
    return NO_ID;
}

bool profile_has_baseline(const Profile *profile)
{
    vec_each (capture, profile->captures)
        if (capture->side == SIDE_BASELINE) return true;
    return false;
}

uint64_t profile_skipped_lines(const Profile *profile)
{
    uint64_t count = 0;
    vec_each (capture, profile->captures) count += capture->skipped_lines;
    return count;
}

uint64_t profile_lost_samples(const Profile *profile)
{
    uint64_t count = 0;
    vec_each (capture, profile->captures)
        count += capture->side == SIDE_CURRENT ? capture->lost_samples : 0;
    return count;
}

uint64_t *line_table_executions(const LineTable *table)
{
    uint64_t *counts = mem_resize(NULL, table->lines.len, sizeof *counts);
    for (size_t i = 0; i < table->lines.len; i++) counts[i] = UNKNOWN;
    vec_each (edge, table->edges)
        counts[edge->from] = counts[edge->from] == UNKNOWN
                                 ? edge->count
                                 : add_known(counts[edge->from], edge->count);
    return counts;
}

uint64_t line_table_samples(const LineTable *table)
{
    uint64_t sum = 0;
    vec_each (line, table->lines) sum = add_known(sum, line->samples);
    return sum;
}

uint64_t line_table_weight(const LineTable *table)
{
    uint64_t *counts = line_table_executions(table);
    uint64_t sum = UNKNOWN;
    for (size_t i = 0; i < table->lines.len; i++) {
        uint64_t weight = multiply_known(counts[i], table->lines.at[i].avg_us);
        if (weight != UNKNOWN) sum = sum == UNKNOWN ? weight : add_known(sum, weight);
    }
    free(counts);
    return sum;
}
