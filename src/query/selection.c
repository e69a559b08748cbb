#include "query/selection.h"

#include "model/fields.h"

enum { UNTESTED, REJECTED, ACCEPTED, CHECK_EVERY = 1 << 14 };

Id selection_visible(const Selection *selection, Id frame)
{
    const Frame *frames = selection->profile->frames.at;
    while (selection->hidden[frames[frame].location]) frame = frames[frame].parent;
    return frame;
}

bool *locations_matching(const Selection *selection, Regex *regex)
{
    const Profile *profile = selection->profile;
    uint8_t *verdicts = mem_zeroed(profile->functions.len, 1);
    bool *marked = mem_zeroed(profile->locations.len, sizeof *marked);
    for (Id id = 0; id < profile->locations.len; id++) {
        Id function = profile->locations.at[id].function;
        StrId name = profile->functions.at[function].name;
        if (!verdicts[function])
            verdicts[function] =
                name && regex_matches(regex, profile_span(profile, name)) ? ACCEPTED : REJECTED;
        marked[id] = verdicts[function] == ACCEPTED && !selection->hidden[id];
    }
    free(verdicts);
    return marked;
}

Amount selection_touching(const Selection *selection, const bool *marked)
{
    const FrameVec *frames = &selection->profile->frames;
    Amount sum = marked[NO_STACK_LOCATION] ? selection_self(selection, ROOT_FRAME) : (Amount){0};
    for (Id frame = 1; frame < frames->len;) {
        bool found = marked[frames->at[frame].location];
        if (found) amount_add(&sum, selection_total(selection, frame));
        frame = found ? frames->at[frame].end : frame + 1;
    }
    return sum;
}

static uint64_t field_weight(Selection *selection, const Sample *sample)
{
    Span value;
    uint64_t weight = 0;
    Key key = {KEY_FIELD, span_of(selection->scope.weight)};
    /* A number this large is a negative one, such as an error code. */
    if (field_find(profile_span(selection->profile, sample->payload), key_field(key), &value) &&
        span_to_number(value, &weight) && weight <= INT64_MAX)
        return weight;
    selection->unweighed++;
    return 0;
}

static bool take_samples(Selection *selection, Id event, Side side, Error *error)
{
    const Profile *profile = selection->profile;
    selection->samples = profile->samples.at;
    for (Id id = 0; id < profile->samples.len; id++) {
        const Sample *sample = &profile->samples.at[id];
        const Context *context = sample_context(profile, sample);
        if (context->event != event || context->side != side) continue;
        Kept kept = {id, sample->stack,
                     selection->scope.weight ? field_weight(selection, sample) : sample->weight};
        if (add_known(selection->whole.weight, kept.weight) == UNKNOWN)
            return fail(error, STATUS_INPUT, "the values of %s overflow when added up",
                        selection->scope.weight);
        vec_push(selection->kept, kept);
        amount_add(&selection->whole, kept_amount(selection, &kept));
    }
    if (selection->unweighed < selection->kept.len || !selection->unweighed) return true;
    return fail(error, STATUS_INPUT, "no sample of %s has a number in %s",
                event_label(profile, event), selection->scope.weight);
}

static void take_paths(Selection *selection, Id event, Side side)
{
    const Profile *profile = selection->profile;
    Id stated_for = selection->scope.stated_for;
    const SampleVec *paths = stated_for ? &profile->stated_paths : &profile->self_paths;
    selection->samples = paths->at;
    selection->whole.weight = (uint64_t)(100 * SHARE_PER_PERCENT);
    for (Id id = 0; id < paths->len; id++) {
        const ReportRow *row = &profile->report_rows.at[paths->at[id].payload];
        const Report *report = &profile->reports.at[row->report];
        if (report->event != event || report->side != side || report->factor == 0) continue;
        selection->has_graph |= report->has_graph;
        if (!stated_for || row->function == stated_for)
            vec_push(selection->kept,
                     (Kept){id, paths->at[id].stack,
                            (uint64_t)((double)paths->at[id].weight * report->factor)});
    }
}

static void apply_pattern(ProfileIndex *index, Selection *selection, FilterKind kind, Regex *regex,
                          bool inverted)
{
    bool *marked = locations_matching(selection, regex);
    selection->reshaped |= kind >= FILTER_HIDE || selection->has_graph;
    for (Id id = 1; kind == FILTER_HIDE && id < selection->profile->locations.len; id++)
        selection->hidden[id] |= marked[id];
    const Id *outermost = kind == FILTER_HIDE ? NULL : index_outermost(index, marked);
    size_t count = 0;
    vec_each (kept, selection->kept) {
        Id found = outermost ? outermost[kept->leaf] : ROOT_FRAME;
        bool matches = found || (kept->leaf == ROOT_FRAME && marked[NO_STACK_LOCATION]);
        if (kind == FILTER_PRUNE && found) kept->leaf = found;
        if (kind >= FILTER_HIDE || matches == ((kind == FILTER_FOCUS) != inverted))
            selection->kept.at[count++] = *kept;
    }
    selection->kept.len = count;
    free(marked);
}

static void apply_where(ProfileIndex *index, Selection *selection, const Where *where, Regex *regex,
                        bool inverted)
{
    const Profile *profile = selection->profile;
    bool by_payload = where->key.kind == KEY_FIELD && !selection_is_report(selection);
    uint8_t *verdicts = mem_zeroed(key_is_of_function(where->key) ? profile->functions.len
                                   : by_payload                   ? profile->strings.spans.len
                                                                  : profile->contexts.len,
                                   1);
    Buf scratch = {0};
    size_t count = 0;
    vec_each (kept, selection->kept) {
        if ((kept - selection->kept.at) % CHECK_EVERY == 0 && !progress_continue(index->progress))
            break;
        const Sample *sample = kept_sample(selection, kept);
        Id function =
            key_is_of_function(where->key)
                ? frame_location(profile, selection_visible(selection, kept->leaf))->function
                : NO_ID;
        uint8_t *verdict = &verdicts[function != NO_ID ? function
                                     : by_payload      ? sample->payload
                                                       : sample->context];
        Span text;
        if (!*verdict)
            *verdict = key_text(index, where->key, function, sample, &scratch, &text) &&
                               regex_matches(regex, text)
                           ? ACCEPTED
                           : REJECTED;
        if ((*verdict == ACCEPTED) == (where->negated == inverted))
            selection->kept.at[count++] = *kept;
    }
    selection->kept.len = count;
    buf_free(&scratch);
    free(verdicts);
}

static bool apply_time(Selection *selection, const char *text, bool inverted, Error *error)
{
    TimeRange range;
    if (!time_range_parse(text, &range, error)) return false;
    if (selection->totals->first_time == UNKNOWN)
        return fail(error, STATUS_INPUT, "%s has no times to select by",
                    event_label(selection->profile, selection->scope.event));
    size_t count = 0;
    vec_each (kept, selection->kept) {
        uint64_t time = kept_sample(selection, kept)->time;
        if ((time >= range.from && time <= range.to) != inverted)
            selection->kept.at[count++] = *kept;
    }
    selection->kept.len = count;
    return true;
}

static void hide_kind(Selection *selection, FrameKind kind)
{
    const Profile *profile = selection->profile;
    for (Id id = 1; id < profile->locations.len; id++) {
        bool hide = profile->locations.at[id].kind == kind;
        selection->hidden[id] |= hide;
        selection->reshaped |= hide;
    }
}

static bool apply_filter(ProfileIndex *index, Selection *selection, Filter filter, bool inverted,
                         Error *error)
{
    if (filter.kind == FILTER_TIME) return apply_time(selection, filter.text, inverted, error);
    if (filter.kind == FILTER_NO_KERNEL) {
        hide_kind(selection, KIND_KERNEL);
        return true;
    }
    Where where = {.pattern = filter.text};
    Regex *regex = filter.kind != FILTER_WHERE || where_parse(filter.text, &where, error)
                       ? regex_compile(where.pattern, error)
                       : NULL;
    if (!regex) return false;
    if (filter.kind == FILTER_WHERE) apply_where(index, selection, &where, regex, inverted);
    else apply_pattern(index, selection, filter.kind, regex, inverted);
    bool applied = regex_ok(regex, error) && progress_check(index->progress, 0, error);
    regex_free(regex);
    return applied;
}

static bool apply_filters(ProfileIndex *index, Selection *selection, Error *error)
{
    const Scope *scope = &selection->scope;
    bool rest = scope->baseline && !compare_text(scope->against, AGAINST_REST);
    size_t pivot = rest ? scope_pivot(scope) : NOT_FOUND;
    if (rest && pivot == NOT_FOUND)
        return fail(
            error, STATUS_USAGE,
            "to compare with the rest, first select a range of time, a host or other samples");
    if (scope->no_inline) hide_kind(selection, KIND_INLINED);
    for (size_t i = 0; i < scope->filter_count; i++) {
        /* Another capture, or another range, has times of its own. */
        if (scope->baseline && !rest && scope->filters[i].kind == FILTER_TIME) continue;
        if (!apply_filter(index, selection, scope->filters[i], i == pivot, error)) return false;
    }
    return !scope->baseline || rest || !scope->against ||
           apply_time(selection, scope->against, false, error);
}

static void add_up(Selection *selection)
{
    const Profile *profile = selection->profile;
    size_t count = profile->frames.len;
    uint64_t *weights = selection->weight_before = mem_zeroed(count + 1, sizeof *weights);
    uint32_t *counts = selection->count_before = mem_zeroed(count + 1, sizeof *counts);
    if (selection->scope.unshaped) memset(selection->hidden, 0, profile->locations.len);
    vec_each (kept, selection->kept) {
        const Sample *sample = kept_sample(selection, kept);
        if (selection->reshaped)
            kept->leaf = selection->scope.unshaped ? sample->stack
                                                   : selection_visible(selection, kept->leaf);
        weights[kept->leaf + 1] += kept->weight;
        counts[kept->leaf + 1] += sample->count;
    }
    for (size_t i = 1; i <= count; i++) {
        weights[i] += weights[i - 1];
        counts[i] += counts[i - 1];
    }
    selection->sum = (Amount){weights[count], counts[count]};
}

bool selection_make(ProfileIndex *index, const Scope *scope, Selection *selection, Error *error)
{
    const Profile *profile = index->profile;
    Side side = scope->baseline && !scope->against ? SIDE_BASELINE : SIDE_CURRENT;
    Id event = side == SIDE_BASELINE ? profile_baseline_event(profile, scope->event) : scope->event;
    *selection = (Selection){.profile = profile,
                             .scope = *scope,
                             .hidden = mem_zeroed(profile->locations.len, sizeof(bool))};
    if (event == NO_ID)
        return fail(error, STATUS_INPUT, "the baseline has no samples or report of %s",
                    event_label(profile, scope->event));
    selection->totals = &profile->events.at[event].totals[side];
    selection->counted =
        selection->totals->basis == BASIS_SAMPLES && selection->totals->samples != UNKNOWN;
    if (scope->weight && selection->totals->basis != BASIS_SAMPLES)
        return fail(error, STATUS_INPUT, "%s has no samples with fields to weigh by",
                    event_label(profile, event));
    if (selection_is_report(selection)) take_paths(selection, event, side);
    else if (!take_samples(selection, event, side, error)) return false;
    if (!apply_filters(index, selection, error)) return false;
    add_up(selection);
    return true;
}

void selection_free(Selection *selection)
{
    vec_free(selection->kept);
    free(selection->hidden);
    free(selection->weight_before);
    free(selection->count_before);
}

double selection_share(const Selection *selection, uint64_t weight, bool relative)
{
    bool narrowed = relative && selection->scope.filter_count && !selection->scope.stated_for;
    uint64_t base = narrowed ? selection->sum.weight : selection->whole.weight;
    return base && weight != UNKNOWN ? (double)weight * 100 / (double)base : NAN;
}

uint64_t selection_weight(const Selection *selection, uint64_t weight)
{
    return selection_is_report(selection) ? UNKNOWN : weight;
}

uint64_t selection_count(const Selection *selection, uint64_t count)
{
    return selection->counted ? count : UNKNOWN;
}
