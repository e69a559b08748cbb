#include "view/rows.h"

#include "base/text.h"

enum { TIE_BREAKERS = 2, CHECK_EVERY = 1 << 14 };

typedef struct {
    bool known;
    long double number; /* holds every address exactly */
    const char *text;
} SortValue;

typedef struct {
    SortValue values[1 + TIE_BREAKERS];
} SortKey;

typedef struct {
    const SortKey *keys;
    int direction;
} Sorting;

static SortValue sort_value(Table *table, const Row *row, const Column *column, Arena *arena)
{
    Cell cell = column ? table_cell(table, row, column) : NULL_CELL;
    SortValue value = {.known = cell.type != CELL_NULL};
    if (cell.type == CELL_TEXT) value.text = arena_copy(arena, cell.text);
    else if (cell.type == CELL_COUNT) value.number = (long double)cell.count;
    else if (cell.type == CELL_REAL) value.number = cell.real;
    else if (cell.type == CELL_FLAG) value.number = cell.flag;
    return value;
}

static int compare_rows(const void *a, const void *b, void *data)
{
    const Sorting *sorting = data;
    const SortValue *x = sorting->keys[*(const Id *)a].values;
    const SortValue *y = sorting->keys[*(const Id *)b].values;
    for (size_t i = 0; i <= TIE_BREAKERS; i++) {
        if (x[i].known != y[i].known) return x[i].known ? -1 : 1;
        int order = x[i].text || y[i].text ? compare_text(x[i].text, y[i].text)
                                           : COMPARE(x[i].number, y[i].number);
        if (order) return i ? order : order * sorting->direction;
    }
    return COMPARE(*(const Id *)a, *(const Id *)b);
}

static bool refuse_order(const Table *table, const char *name, Error *error)
{
    Buf names = {0};
    vec_each (column, table->columns) {
        if (!column->name) continue;
        buf_separate(&names, ", ");
        buf_text(&names, column->name);
    }
    error_set(error, STATUS_USAGE, "%s has no column '%s' to order by; it has %s",
              report_name(table->spec.view), name, buf_str(&names));
    buf_free(&names);
    return false;
}

static void drop_rows(Table *table, uint32_t flag, bool with)
{
    size_t count = 0;
    vec_each (row, table->rows)
        if (((row->flags & flag) != 0) != with) table->rows.at[count++] = *row;
    table->rows.len = count;
    table->start_row = 0;
}

bool table_order(Table *table, const char *name, Error *error)
{
    const Column *columns[1 + TIE_BREAKERS] = {table_column(table, name)};
    if (!columns[0]) return refuse_order(table, name, error);
    size_t used = 1;
    vec_each (column, table->columns)
        if (column->is_key && used <= TIE_BREAKERS && !table->is_code) columns[used++] = column;
    drop_rows(table, ROW_DECOR, true);
    Style style = columns[0]->style;
    bool ascending = style <= STYLE_NAME || style == STYLE_NUMBER || style >= STYLE_TIME;
    SortKey *keys = mem_resize(NULL, table->rows.len, sizeof *keys);
    Sorting sorting = {keys, ascending != table->spec.reverse ? 1 : -1};
    Arena arena = {0};
    IdVec order = {0};
    for (Id id = 0; id < table->rows.len; id++) {
        for (size_t i = 0; i <= TIE_BREAKERS; i++)
            keys[id].values[i] = sort_value(table, &table->rows.at[id], columns[i], &arena);
        vec_push(order, id);
    }
    vec_sort_with(order, compare_rows, &sorting);
    Row *sorted = mem_resize(NULL, order.len, sizeof *sorted);
    for (size_t i = 0; i < order.len; i++) sorted[i] = table->rows.at[order.at[i]];
    free(table->rows.at);
    table->rows.at = sorted;
    table->rows.cap = order.len;
    table->order = columns[0]->name;
    vec_free(order);
    free(keys);
    arena_free(&arena);
    return true;
}

static bool row_matches(Table *table, const Row *row, Regex *regex)
{
    if (row->banner) return regex_matches(regex, span_of(row->banner));
    vec_each (column, table->columns) {
        Cell cell = column->is_key ? table_cell(table, row, column) : NULL_CELL;
        if (cell.type == CELL_TEXT && cell.text.len && regex_matches(regex, cell.text)) return true;
    }
    return false;
}

bool table_match(Table *table, bool narrow, Error *error)
{
    if (!table->spec.match) return true;
    Regex *regex = regex_compile(table->spec.match, error);
    bool going = regex != NULL;
    size_t count = 0;
    for (size_t i = 0; going && i < table->rows.len; i++) {
        bool matches = row_matches(table, &table->rows.at[i], regex);
        table->rows.at[i].flags |= matches ? ROW_MATCH : 0;
        count += matches;
        going =
            i % CHECK_EVERY || progress_check(table->session->analysis.index.progress, 0, error);
    }
    going = going && regex_ok(regex, error);
    regex_free(regex);
    if (narrow) drop_rows(table, ROW_MATCH, false);
    if (!table->matches) table_set_matches(table, count, NAN, NAN);
    return going;
}

size_t table_find(const Table *table, uint64_t key)
{
    vec_each (row, table->rows)
        if (row->key == key) return (size_t)(row - table->rows.at);
    return NOT_FOUND;
}

void table_set_matches(Table *table, size_t count, double self_pct, double total_pct)
{
    Buf text = {0};
    if (count != NOT_FOUND)
        buf_printf(&text, "%s match%s", count_text(count).text, count == 1 ? "" : "es");
    else buf_text(&text, "matches");
    if (!isnan(self_pct)) buf_printf(&text, ": %.2f%% self", self_pct);
    if (!isnan(total_pct))
        buf_printf(&text, "%s %.2f%% total", isnan(self_pct) ? ":" : ",", total_pct);
    table->matches = arena_copy(&table->arena, buf_span(&text));
    buf_free(&text);
    if (isnan(self_pct) && isnan(total_pct)) return;
    vec_push(table->facts, (TableFact){"match_self_pct", real_cell(self_pct)});
    vec_push(table->facts, (TableFact){"match_total_pct", real_cell(total_pct)});
}
