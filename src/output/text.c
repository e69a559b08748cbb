#include "base/text.h"

#include "output/report.h"
#include "output/values.h"
#include "view/command.h"
#include "view/format.h"
#include "view/layout.h"

static void add_comment(const Table *table, Span text, Buf *out)
{
    buf_text(out, "# ");
    text_escape(out, text, table_escapes(table));
    buf_char(out, '\n');
}

static void add_heading(Table *table, Buf *out)
{
    const Scope *scope = &table->spec.scope;
    Buf line = {0};
    buf_printf(&line, "%s: ", table->title);
    format_event(table, &line);
    if (table->profile->partial) buf_text(&line, "  PARTIAL");
    add_comment(table, buf_span(&line), out);
    buf_clear(&line);
    add_breadcrumb(table->profile, scope, &line);
    if (!isnan(table->kept_pct))
        buf_printf(&line, "  keeps %.2f%%, %% of %s", table->kept_pct,
                   table->spec.relative ? "kept" : "all");
    if (line.len > strlen("all")) add_comment(table, buf_span(&line), out);
    Notes notes = all_notes(table);
    vec_each (note, notes) add_comment(table, span_of(*note), out);
    vec_free(notes);
    buf_free(&line);
}

/* Other tools read these lines, so nothing else is printed. */
static void write_folded(Table *table, FILE *stream)
{
    Buf out = {0};
    vec_each (row, table->rows) {
        text_escape(&out, table_cell(table, row, table_column(table, "stack")).text, false);
        buf_char(&out, ' ');
        add_number(table, STYLE_WEIGHT, table_cell(table, row, table_column(table, "weight")),
                   &out);
        buf_char(&out, '\n');
        if (!flush_buffer(&out, stream)) break;
    }
    buf_free(&out);
}

void write_text(Table *table, FILE *stream)
{
    if (table->spec.view == VIEW_FOLDED) {
        write_folded(table, stream);
        return;
    }
    Buf out = {0};
    Layout layout = {0};
    add_heading(table, &out);
    layout_init(&layout, table);
    layout_measure(&layout, table, 0, table->rows.len);
    layout_fit(&layout, ANY_WIDTH);
    if (layout.count && table->rows.len) {
        layout_line(&layout, table, NULL, &out);
        buf_char(&out, '\n');
    }
    for (size_t i = 0; flush_buffer(&out, stream) && i < table->rows.len; i++) {
        layout_line(&layout, table, &table->rows.at[i], &out);
        buf_char(&out, '\n');
    }
    layout_free(&layout);
    buf_free(&out);
}
