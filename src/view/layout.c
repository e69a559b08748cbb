#include "view/layout.h"

#include "base/shorten.h"
#include "base/text.h"
#include "view/format.h"

enum { MAIN_WANTS = 26, MAIN_NEEDS = 8, WIDEST_SIDE = 17, WIDEST_ALIGNED = 72 };

/* The order "self" is marked on the share that shows it. */
static bool orders_rows(const Table *table, const Column *column)
{
    Span name = span_of(column->name);
    if (!table->order || !*column->title || !span_eat(&name, table->order)) return false;
    return name.len ? span_is(name, "_pct")
                    : strcmp(table->order, "self") != 0 || !table_column(table, "self_pct")->title;
}

void layout_init(Layout *layout, const Table *table)
{
    layout->count = 0;
    vec_each (column, table->columns)
        if (column->title && layout->count < MAX_SHOWN_COLUMNS)
            layout->placed[layout->count++] =
                (Placement){column,
                            column->style == STYLE_BAR
                                ? bar_width(table)
                                : text_width(span_of(column->title)) + orders_rows(table, column),
                            0};
    layout->of_tree = table->is_tree;
}

static size_t tree_margin(const Table *table, const Row *row, const Column *column, size_t width)
{
    return table->is_tree && row && column->is_main ? 2 + MIN(2 * (size_t)row->indent, width / 2)
                                                    : 0;
}

void layout_measure(Layout *layout, Table *table, size_t first, size_t end)
{
    for (size_t i = first; i < MIN(end, table->rows.len); i++) {
        const Row *row = &table->rows.at[i];
        for (Placement *placement = layout->placed;
             !row->banner && placement < layout->placed + layout->count; placement++) {
            buf_clear(&layout->raw);
            format_cell(table, placement->column, table_cell(table, row, placement->column),
                        &layout->raw);
            placement->natural =
                MAX(placement->natural, text_width(buf_span(&layout->raw)) +
                                            tree_margin(table, row, placement->column, ANY_WIDTH));
        }
    }
}

size_t layout_gap(const Layout *layout, const Placement *placement)
{
    const Placement *previous = placement;
    while (previous > layout->placed && !previous[-1].width) previous--;
    if (previous == layout->placed) return 0;
    Style style = placement->column->style;
    return style == STYLE_BAR || style == STYLE_GLYPHS || style == STYLE_HEAT ||
                   previous[-1].column->style == STYLE_GLYPHS ||
                   previous[-1].column->style == STYLE_BAR || layout->room < 50
               ? 1
               : 2;
}

static size_t used_width(const Layout *layout)
{
    size_t used = 0;
    for (const Placement *placement = layout->placed; placement < layout->placed + layout->count;
         placement++)
        used += placement->width ? placement->width + layout_gap(layout, placement) : 0;
    return used;
}

static bool drop_sparest(Layout *layout)
{
    Placement *sparest = NULL;
    for (Placement *placement = layout->placed; placement < layout->placed + layout->count;
         placement++)
        if (placement->width && placement->column->spare &&
            (!sparest || placement->column->spare >= sparest->column->spare))
            sparest = placement;
    if (sparest) sparest->width = 0;
    return sparest != NULL;
}

void layout_fit(Layout *layout, size_t room)
{
    Placement *main = NULL;
    layout->room = room;
    for (Placement *placement = layout->placed; placement < layout->placed + layout->count;
         placement++) {
        const Column *column = placement->column;
        size_t most = room == ANY_WIDTH ? WIDEST_ALIGNED
                      : column->is_main ? MAX(MAIN_WANTS, room * (layout->of_tree ? 5 : 3) / 10)
                                        : MAX(WIDEST_SIDE, room / 5);
        placement->width = column->style <= STYLE_NAME || column->is_main
                               ? MIN(placement->natural, most)
                               : placement->natural;
        main = column->is_main && !main ? placement : main;
    }
    if (room == ANY_WIDTH) return;
    while (used_width(layout) > room && drop_sparest(layout)) {}
    if (!main || !main->width) return;
    size_t others = used_width(layout) - main->width;
    size_t left = room > others + MAIN_NEEDS ? room - others : MAIN_NEEDS;
    main->width = main == &layout->placed[layout->count - 1] ? left : MIN(left, main->natural + 1);
}

static void add_title(const Table *table, const Column *column, Buf *out)
{
    bool orders = orders_rows(table, column);
    if (orders && column->style >= STYLE_COUNT)
        buf_text(out,
                 table->spec.reverse ? table_glyph(table, "▴", "^") : table_glyph(table, "▾", "v"));
    buf_text(out, column->title);
    if (orders && column->style < STYLE_COUNT)
        buf_text(out,
                 table->spec.reverse ? table_glyph(table, "▴", "^") : table_glyph(table, "▾", "v"));
}

static void add_fitted(Layout *layout, const Table *table, const Column *column, size_t width)
{
    Span text = buf_span(&layout->raw);
    if (column->is_main) text = span_from(text, text_head(text, layout->scroll).len);
    /* A number that is cut would be a wrong number; text output never cuts. */
    if (layout->room == ANY_WIDTH || column->style >= STYLE_GLYPHS) buf_add(&layout->cell, text);
    else if (column->style == STYLE_NAME && !layout->full_names && !layout->scroll)
        shorten_symbol(&layout->cell, text, width, table->session->ascii);
    else shorten_text(&layout->cell, text, width, table->session->ascii);
}

Span layout_cell(Layout *layout, Table *table, const Row *row, const Placement *placement)
{
    const Column *column = placement->column;
    Buf *out = &layout->cell;
    buf_clear(&layout->raw);
    buf_clear(out);
    if (row) format_cell(table, column, table_cell(table, row, column), &layout->raw);
    else add_title(table, column, &layout->raw);
    size_t margin =
        tree_margin(table, row, column, layout->room == ANY_WIDTH ? ANY_WIDTH : placement->width);
    if (margin && row)
        buf_printf(out, "%*s%c ", (int)margin - 2, "",
                   row->flags & ROW_OPEN     ? '-'
                   : row->flags & ROW_CLOSED ? '+'
                                             : ' ');
    if (column->style >= STYLE_COUNT)
        buf_repeat(out, " ",
                   placement->width - MIN(placement->width, text_width(buf_span(&layout->raw))));
    add_fitted(layout, table, column, placement->width - MIN(margin, placement->width));
    buf_repeat(out, " ", placement->width - MIN(placement->width, text_width(buf_span(out))));
    return buf_span(out);
}

void layout_line(Layout *layout, Table *table, const Row *row, Buf *out)
{
    size_t start = out->len;
    if (row && row->banner) text_escape(out, span_of(row->banner), table_escapes(table));
    for (const Placement *placement = layout->placed;
         !(row && row->banner) && placement < layout->placed + layout->count; placement++) {
        if (!placement->width) continue;
        buf_repeat(out, " ", layout_gap(layout, placement));
        buf_add(out, layout_cell(layout, table, row, placement));
    }
    buf_truncate(out, start + span_trim_end(span_from(buf_span(out), start)).len);
}

void layout_free(Layout *layout)
{
    buf_free(&layout->raw);
    buf_free(&layout->cell);
}
