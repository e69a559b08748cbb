#include "ui/chrome.h"

#include "base/shorten.h"
#include "base/text.h"
#include "ui/flame.h"
#include "ui/grid.h"
#include "view/command.h"
#include "view/format.h"
#include "view/notes.h"
#include "view/timeline.h"

static const struct {
    ViewKind view;
    const char *label;
} tabs[] = {
    {VIEW_OVERHEAD, "1 Overhead"}, {VIEW_TREE, "2 Tree"},         {VIEW_LINES, "3 Lines"},
    {VIEW_ANNOTATE, "4 Annotate"}, {VIEW_FLAME, "5 Flame"},       {VIEW_TIMELINE, "6 Time"},
    {VIEW_SAMPLES, "7 Samples"},   {VIEW_FINDINGS, "8 Findings"}, {VIEW_LATENCY, "9 Waits"},
    {VIEW_HOSTS, "0 Hosts"},
};

/* "action=word": the footer shows each with the key that is bound to it. */
static const char *const hints[VIEW_COUNT] = {
    [VIEW_OVERHEAD] = "drill=drill annotate=annotate function-lines=lines search=filter "
                      "focus=focus group=group undo=undo order=order next-pane=pane",
    [VIEW_CALLERS] = "drill=re-centre open=open hot-path=hot_path next-pane=pane annotate=annotate "
                     "back=back search=search recursion=recursion",
    [VIEW_TREE] = "drill=re-centre open=open hot-path=hot_path invert=invert annotate=annotate "
                  "back=back search=search recursion=recursion",
    [VIEW_LINES] = "drill=follow hottest=hottest next-hot=next_hot annotate=annotate order=order "
                   "back=back search=search",
    [VIEW_ANNOTATE] = "drill=follow hottest=hottest next-hot=next_hot function-lines=lines "
                      "source=source back=back search=search syntax=syntax",
    [VIEW_FLAME] = "down=callee open=next drill=zoom back=back invert=invert search=highlight "
                   "annotate=annotate",
    [VIEW_TIMELINE] = "open=later select=select_range baseline=compare drill=show group=lanes "
                      "undo=undo back=back",
    [VIEW_SAMPLES] = "drill=stack next-pane=pane search=filter thread=thread order=order back=back",
    [VIEW_FINDINGS] = "drill=show_it write=write back=back",
    [VIEW_LATENCY] = "drill=stacks order=order search=filter next-pane=pane back=back",
    [VIEW_HOSTS] = "drill=drill order=order search=filter back=back",
};

static ViewKind tab_view(const State *state)
{
    ViewKind view = state_spec(state)->view;
    return view == VIEW_CALLERS ? VIEW_TREE
           : view == VIEW_STACK ? VIEW_SAMPLES
           : view == VIEW_FLOW  ? VIEW_LINES
                                : view;
}

/* Waits and hosts have a tab only where the profile has them. Names go when room is short. */
static Span tab_label(const State *state, size_t tab, bool brief)
{
    const Profile *profile = state->session->profile;
    bool offered = tabs[tab].view == VIEW_HOSTS
                       ? event_totals(profile, state_spec(state)->scope.event)->many_hosts
                       : tabs[tab].view != VIEW_LATENCY;
    vec_each (event, profile->events)
        offered |= tabs[tab].view == VIEW_LATENCY && event->kind == EVENT_WAIT;
    if (tabs[tab].view == tab_view(state)) return span_of(tabs[tab].label);
    return span_head(span_of(tabs[tab].label),
                     !offered ? 0
                     : brief  ? strlen("1 Flame") - (tab == 0 || tab == 6 || tab == 7)
                              : SIZE_MAX);
}

static bool tabs_are_brief(const State *state)
{
    size_t width = 1;
    for (size_t tab = 0; tab < COUNT_OF(tabs); tab++)
        width += tab_label(state, tab, false).len + (tab_label(state, tab, false).len > 0);
    return width > (size_t)canvas_size().width;
}

ViewKind tab_at(const State *state, int x, int y)
{
    for (size_t tab = 0; y == 1 && tab < COUNT_OF(tabs); tab++) {
        size_t len = tab_label(state, tab, tabs_are_brief(state)).len;
        x -= (int)(len + (len > 0) + (tabs[tab].view == tab_view(state) ? 2 : 0));
        if (len && x < 0) return tabs[tab].view;
    }
    return VIEW_COUNT;
}

static void draw_tabs(State *state, Pen pen)
{
    bool brief = tabs_are_brief(state);
    for (size_t tab = 0; tab < COUNT_OF(tabs); tab++) {
        Span label = tab_label(state, tab, brief);
        bool active = tabs[tab].view == tab_view(state);
        pen_print(&pen, active ? ROLE_CURSOR : ROLE_PLAIN, active ? "[%.*s]" : "%.*s",
                  SPAN_ARG(label));
        pen.x += label.len > 0;
    }
}

static void draw_heading(State *state, Pen pen, Buf *text)
{
    const Profile *profile = state->session->profile;
    Arena arena = {0};
    Notes notes = profile_notes(profile, false, &arena);
    size_t count = notes.len + state_pane(state)->table.notes.len;
    buf_clear(text);
    if (profile->partial) buf_text(text, "PARTIAL  ");
    if (count) buf_printf(text, "%zu note%s (i)", count, plural(count));
    pen_write_right(&pen, buf_span(text), profile->partial ? ROLE_WARNING : ROLE_PLAIN);
    buf_clear(text);
    shorten_text(text, span_base_name(profile_span(profile, profile->captures.at[0].path)),
                 MAX(pen_room(&pen) / 3, 4), state->canvas.ascii);
    if (profile->captures.len > 1) buf_printf(text, " +%zu", profile->captures.len - 1);
    pen_write(&pen, buf_span(text), ROLE_TITLE);
    buf_set(text, span_of("  "));
    format_event(&scene_main(state_scene(state))->table, text);
    pen_write(&pen, buf_span(text), ROLE_PLAIN);
    vec_free(notes);
    arena_free(&arena);
}

static void draw_breadcrumb(State *state, Pen pen, Buf *text)
{
    const Table *table = &scene_main(state_scene(state))->table;
    buf_clear(text);
    if (table_compares(table))
        buf_printf(text, "diff: %s  ", diff_mode_name(table->comparison.mode));
    if (!isnan(table->kept_pct))
        buf_printf(text, "keeps %.*f%%, %% of %s",
                   table->kept_pct < 10 || table->kept_pct > 99 ? 1 : 0, table->kept_pct,
                   table->spec.relative ? "kept" : "all");
    pen_write_right(&pen, span_trim(buf_span(text)), ROLE_PLAIN);
    Buf crumbs = {0};
    add_breadcrumb(table->profile, &table->spec.scope, &crumbs);
    buf_clear(text);
    text_escape(text, buf_span(&crumbs), state->canvas.ascii);
    if (text_width(buf_span(text)) > pen_room(&pen)) pen_write(&pen, span_of(".."), ROLE_DIM);
    pen_write(&pen, text_tail(buf_span(text), pen_room(&pen)),
              crumbs.len > strlen("all") ? ROLE_TITLE : ROLE_DIM);
    buf_free(&crumbs);
}

static void describe_time(const State *state, const Pane *pane, Buf *out)
{
    TimeRange range;
    bool selecting = state_selection(state, &range);
    if (!selecting && !timeline_cell_range(&pane->table, pane_row(pane), pane->column, &range))
        return;
    buf_printf(out, "%s%.3f s, for %s", selecting ? "Selecting from " : "",
               (double)range.from / NS_PER_SECOND,
               duration_text((double)(range.to - range.from + 1)).text);
    if (selecting) buf_text(out, ": v keeps it, = compares it with the rest");
}

static bool shows_whole_name(Pane *pane, const Row *row)
{
    Layout *layout = &pane->layout;
    for (const Placement *placed = layout->placed; placed < layout->placed + layout->count;
         placed++)
        if (placed->column->style == STYLE_NAME && placed->width)
            return span_is(span_trim(layout_cell(layout, &pane->table, row, placed)),
                           function_label(pane->table.profile, row->function));
    return false;
}

static void describe_row(State *state, Pane *pane, Buf *out)
{
    static const char *const kinds[KIND_COUNT] = {"", "  kernel", "  JIT", "  inlined"};
    Table *table = &pane->table;
    const Row *row = pane_row(pane);
    /* One pane is the layout for slow links, where no byte should repeat the row. */
    if (state_scene(state)->maximised && pane->spec.view == VIEW_OVERHEAD &&
        row->function != NO_ID && shows_whole_name(pane, row))
        return;
    if (pane->spec.view == VIEW_TIMELINE) describe_time(state, pane, out);
    for (const Placement *placed = pane->layout.placed;
         pane->spec.view == VIEW_FLAME && placed < pane->layout.placed + pane->layout.count;
         placed++) {
        if (placed->column->style < STYLE_COUNT) continue;
        format_cell(table, placed->column, table_cell(table, row, placed->column), out);
        buf_text(out, placed->column->style == STYLE_COUNT ? " samples  " : "  ");
    }
    if (table->view->describe) table->view->describe(table, row, out);
    else if (row->function != NO_ID)
        buf_printf(out, "%s  %s%s", function_label(table->profile, row->function),
                   span_of(function_dso(table->profile, row->function)).at,
                   kinds[table->profile->functions.at[row->function].kind]);
}

/* A long message, such as a command line, grows upwards. */
static void draw_status(State *state, Rect screen, Buf *text)
{
    int y = screen.height - FOOTER_LINES;
    buf_clear(text);
    if (!state->message.len) {
        if (pane_row(state_pane(state)) && !state_pane(state)->text_only)
            describe_row(state, state_pane(state), text);
        Pen pen = pen_at(&state->canvas, screen, state_area().y ? y : -1);
        pen_write(&pen, buf_span(text), ROLE_PLAIN);
        return;
    }
    text_escape(text, buf_span(&state->message), state->canvas.ascii);
    Span rest = buf_span(text);
    for (y -= (int)((text_width(rest) - 1) / (size_t)screen.width); rest.len && y < screen.height;
         y++) {
        Pen pen = pen_at(&state->canvas, screen, y);
        Span line = text_head(rest, (size_t)screen.width);
        pen_write(&pen, line, state->message_warns ? ROLE_WARNING : ROLE_TITLE);
        pen_fill(&pen, " ", ROLE_PLAIN);
        rest = span_from(rest, line.len);
    }
}

static void draw_hints(Pen *pen, const Keymap *keymap, Span list, size_t reserved)
{
    while (list.len) {
        Span word = span_word(&list);
        const char *key = keymap_key_of(keymap, span_field(&word, "="));
        if (!key || strlen(key) + word.len + 3 + reserved > pen_room(pen)) continue;
        pen_write(pen, span_of(key), ROLE_TITLE);
        while (word.len) {
            Span part = span_field(&word, "_");
            pen_print(pen, ROLE_PLAIN, " %.*s", SPAN_ARG(part));
        }
        pen->x += 2;
    }
}

static void draw_panes(State *state)
{
    Scene *scene = state_scene(state);
    TimeRange range;
    for (PaneSlot slot = 0; slot < PANE_COUNT; slot++) {
        Pane *pane = &scene->panes[slot];
        if (!pane->built || pane->rect.width <= 0 || pane->rect.height <= 0) continue;
        GridStyle style = {.focused = slot == scene->focus,
                           .frugal = scene->maximised,
                           .selected = state_selection(state, &range) ? &range : NULL};
        style.compact =
            state_spec(state)->view == VIEW_OVERHEAD && pane->table.is_tree && !scene->maximised;
        if (pane->spec.view == VIEW_FLAME && pane_row(pane)) draw_flame(&state->canvas, pane);
        else draw_grid(&state->canvas, pane, style);
        for (int y = 0; pane->rect.x && y < pane->rect.height; y++) {
            Pen pen = pen_at(&state->canvas,
                             (Rect){pane->rect.x - 1, pane->rect.y, 1, pane->rect.height}, y);
            pen_write(&pen,
                      span_of(y ? canvas_glyph(&state->canvas, "│", "|")
                                : canvas_glyph(&state->canvas, "┬", "+")),
                      ROLE_DIM);
        }
    }
}

void draw_screen(State *state, const Keymap *keymap)
{
    Rect screen = canvas_size();
    Canvas *canvas = &state->canvas;
    Buf text = {0};
    canvas_clear();
    if (state_area().y) {
        draw_heading(state, pen_at(canvas, screen, 0), &text);
        draw_tabs(state, pen_at(canvas, screen, 1));
        draw_breadcrumb(state, pen_at(canvas, screen, 2), &text);
    }
    draw_panes(state);
    draw_status(state, screen, &text);
    Pen footer = pen_at(canvas, screen, screen.height - 1);
    if (state->prompt.kind) {
        pen_write(&footer, span_of(state->prompt.kind == PROMPT_SEARCH ? "/" : ":"), ROLE_TITLE);
        pen_write(&footer, text_tail(buf_span(&state->prompt.text), MAX(pen_room(&footer), 1) - 1),
                  ROLE_PLAIN);
    } else {
        ViewKind view = state_pane(state)->spec.view;
        const char *own = hints[view == VIEW_CALLEES ? VIEW_CALLERS : view];
        draw_hints(&footer, keymap, span_of(own ? own : "page-down=more search=search back=back"),
                   strlen("? help  q quit"));
        footer.end += 2;
        draw_hints(&footer, keymap,
                   span_of(state_pane(state)->text_only ? "quit=close" : "help=help quit=quit"), 0);
    }
    canvas_show(state->prompt.kind ? &footer : NULL);
    buf_free(&text);
}

void draw_progress(Canvas *canvas, const Progress *progress)
{
    enum { WIDTH = 24 };
    Rect screen = canvas_size();
    Pen pen = pen_at(canvas, screen, MAX(screen.height - FOOTER_LINES, 0));
    uint64_t done = progress->done;
    uint64_t total = progress->total;
    pen_print(&pen, ROLE_TITLE, "%s ", progress->activity);
    for (uint64_t i = 0; total && i < WIDTH; i++)
        pen_write(&pen,
                  span_of(i < done / (total / WIDTH + 1) ? canvas_glyph(canvas, "█", "#")
                                                         : canvas_glyph(canvas, "░", ".")),
                  ROLE_BAR);
    if (total)
        pen_print(&pen, ROLE_PLAIN, " %.0f%%", (double)MIN(done, total) * 100 / (double)total);
    if (done) pen_print(&pen, ROLE_PLAIN, " %.1f MB", (double)done / 1e6);
    pen_write(&pen, span_of("  Esc stops"), ROLE_PLAIN);
    pen_fill(&pen, " ", ROLE_PLAIN);
    canvas_show(NULL);
}
