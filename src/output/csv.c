#include "base/text.h"
#include "output/report.h"
#include "output/values.h"

/* A leading apostrophe keeps a spreadsheet from running the text as a formula. */
static void add_text(Span text, Buf *out)
{
    Buf safe = {0};
    text_escape(&safe, text, false);
    bool formula = span_only(span_head(span_trim(buf_span(&safe)), 1), "=+-@");
    bool quoted = formula || strpbrk(buf_str(&safe), ",\";") ||
                  is_blank(span_first(buf_span(&safe))) || is_blank(span_last(buf_span(&safe)));
    buf_text(out, formula ? "\"'" : quoted ? "\"" : "");
    for (size_t i = 0; i < safe.len; i++)
        buf_add(out, safe.at[i] == '"' ? span_of("\"\"") : (Span){&safe.at[i], 1});
    buf_text(out, quoted ? "\"" : "");
    buf_free(&safe);
}

static void add_line(Table *table, const Row *row, Buf *out)
{
    const char *gap = "";
    vec_each (column, table->columns) {
        if (!column->name) continue;
        buf_text(out, gap);
        gap = ",";
        Cell cell = row ? table_cell(table, row, column) : text_cell(column->name);
        if (cell.type == CELL_TEXT) add_text(cell.text, out);
        else if (cell.type != CELL_NULL && cell.type != CELL_SERIES)
            add_number(table, column->style, cell, out);
        for (size_t i = 0; cell.type == CELL_SERIES && i < cell.series.len; i++)
            buf_printf(out, "%s%.7g", i ? " " : "", (double)cell.series.at[i]);
    }
    buf_char(out, '\n');
}

void write_csv(Table *table, FILE *stream)
{
    Buf out = {0};
    add_line(table, NULL, &out);
    for (size_t i = 0; flush_buffer(&out, stream) && i < table->rows.len; i++)
        if (!(table->rows.at[i].flags & ROW_DECOR)) add_line(table, &table->rows.at[i], &out);
    buf_free(&out);
}
