#include "view/catalog.h"

#include "query/lookup.h"
#include "view/views.h"

static const View *const views[VIEW_COUNT] = {
    [VIEW_INFO] = &info_view,         [VIEW_OVERHEAD] = &overhead_view,
    [VIEW_CALLERS] = &callers_view,   [VIEW_CALLEES] = &callees_view,
    [VIEW_TREE] = &tree_view,         [VIEW_LINES] = &lines_view,
    [VIEW_FLOW] = &flow_view,         [VIEW_ANNOTATE] = &annotate_view,
    [VIEW_FLAME] = &flame_view,       [VIEW_TIMELINE] = &timeline_view,
    [VIEW_SAMPLES] = &samples_view,   [VIEW_STACK] = &stack_view,
    [VIEW_LATENCY] = &latency_view,   [VIEW_HOSTS] = &hosts_view,
    [VIEW_FINDINGS] = &findings_view, [VIEW_FOLDED] = &folded_view,
};

static void apply_limit(Table *table)
{
    uint64_t left = table->spec.limit;
    vec_each (row, table->rows) {
        if (row->flags & ROW_DECOR || left--) continue;
        table->rows.len = (size_t)(row - table->rows.at);
        break;
    }
    table->start_row = table->start_row < table->rows.len ? table->start_row : 0;
}

bool table_build(Session *session, const Spec *spec, Folds *folds, Table *table, Error *error)
{
    *table = (Table){.view = views[spec->view],
                     .session = session,
                     .profile = session->profile,
                     .spec = *spec,
                     .folds = folds,
                     .title = "",
                     .kept_pct = NAN};
    table_take_event(table, spec->scope.event);
    if (!table->view->build(table, error)) return false;
    if (spec->limit) apply_limit(table);
    if (!table->rows.len && !table->why_empty)
        table_empty(table, "%s",
                    spec->match                ? "No row matches"
                    : spec->scope.filter_count ? NOTHING_KEPT
                                               : "There is nothing to show");
    return true;
}

Id function_with_table(const Profile *profile, ViewKind view)
{
    if (view == VIEW_ANNOTATE)
        return profile->listings.len ? profile->listings.at[0].function : NO_ID;
    return profile->line_tables.len ? profile->line_tables.at[0].function : NO_ID;
}

static ViewKind function_view(const Profile *profile, const Spec *spec)
{
    if (event_totals(profile, spec->scope.event)->has_stacks) return VIEW_CALLERS;
    return profile_line_table(profile, spec->function, spec->scope.event) ? VIEW_LINES
                                                                          : VIEW_ANNOTATE;
}

/* Every sample of a tracepoint has the same leaf, so a table of functions says nothing. */
static void suit_tracepoint(Session *session, Spec *spec)
{
    Span field = telling_field(&session->analysis.index, spec->scope.event);
    bool has_stacks = event_totals(session->profile, spec->scope.event)->has_stacks;
    if (session->profile->events.at[spec->scope.event].kind == EVENT_WAIT)
        spec->view = VIEW_LATENCY;
    else if (field.len) spec->sort = session_text(session, "field:%.*s", SPAN_ARG(field));
    else if (!has_stacks) spec->sort = "comm";
    else {
        spec->view = VIEW_TREE;
        spec->inverted = true;
    }
}

void spec_suit(Session *session, Spec *spec)
{
    const Profile *profile = session->profile;
    const EventTotals *totals = event_totals(profile, spec->scope.event);
    spec->view = spec->function == NO_ID ? VIEW_OVERHEAD : function_view(profile, spec);
    if (spec->function != NO_ID || spec->sort) return;
    if (totals->basis == BASIS_LINES && profile->line_tables.len == 1) spec->view = VIEW_LINES;
    else if (totals->basis == BASIS_LISTINGS && profile->listings.len == 1)
        spec->view = VIEW_ANNOTATE;
    else if (totals->basis == BASIS_SAMPLES &&
             profile->events.at[spec->scope.event].kind != EVENT_SAMPLED &&
             !scope_compares(profile, &spec->scope))
        suit_tracepoint(session, spec);
    else if (!totals->has_symbols)
        spec->sort = totals->has_dso    ? totals->has_comm ? "comm,dso" : "dso"
                     : totals->has_comm ? "comm"
                                        : NULL;
    if (spec->view == VIEW_LINES || spec->view == VIEW_ANNOTATE)
        spec->function = function_with_table(profile, spec->view);
}
