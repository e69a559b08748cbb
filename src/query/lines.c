#include "query/lines.h"

enum { RARE_ONE_IN = 100 };

static int compare_edges(const void *a, const void *b)
{
    const LineEdge *x = a;
    const LineEdge *y = b;
    if (x->from != y->from) return COMPARE(x->from, y->from);
    return x->count != y->count ? COMPARE(y->count, x->count) : COMPARE(x->to, y->to);
}

static int compare_lines(const void *a, const void *b)
{
    const LineFigures *x = a;
    const LineFigures *y = b;
    int order = compare_text(x->file, y->file);
    return order ? order : COMPARE(x->line, y->line);
}

/* linetimes.stp sorts its rows as strings. Until the end, `first_edge` holds a line's old place. */
static void sort_lines(FunctionLines *lines)
{
    vec_sort(lines->lines, compare_lines);
    Id *place = mem_zeroed(lines->lines.len, sizeof *place);
    for (Id id = 0; id < lines->lines.len; id++) place[lines->lines.at[id].first_edge] = id;
    vec_each (edge, lines->table->edges)
        vec_push(lines->edges,
                 (LineEdge){place[edge->from], edge->to == NO_ID ? NO_ID : place[edge->to],
                            edge->count});
    vec_sort(lines->edges, compare_edges);
    for (Id id = (Id)lines->edges.len; id-- > 0;) {
        lines->lines.at[lines->edges.at[id].from].first_edge = id;
        lines->lines.at[lines->edges.at[id].from].edge_count++;
    }
    free(place);
}

/* Line numbers jump about in optimised code, so a backward edge proves nothing. Lines that nothing
 * leads to, or that lead nowhere, are peeled off; the rest lie on or between cycles. */
static void mark_loops(FunctionLines *lines)
{
    enum { MOST_ROUNDS = 2000 };
    size_t count = lines->lines.len;
    uint8_t *linked = mem_zeroed(count, 1);
    vec_each (line, lines->lines) line->in_loop = true;
    bool peeled = true;
    for (size_t round = 0; peeled && round < MOST_ROUNDS; round++) {
        memset(linked, 0, count);
        vec_each (edge, lines->edges) {
            if (edge->to == NO_ID || !lines->lines.at[edge->from].in_loop ||
                !lines->lines.at[edge->to].in_loop)
                continue;
            linked[edge->from] |= 1;
            linked[edge->to] |= 2;
        }
        peeled = false;
        for (size_t i = 0; i < count; i++) {
            peeled |= lines->lines.at[i].in_loop && linked[i] != 3;
            lines->lines.at[i].in_loop = linked[i] == 3;
        }
    }
    if (peeled)
        vec_each (line, lines->lines) line->in_loop = false;
    free(linked);
}

void lines_of_table(const Profile *profile, const LineTable *table, FunctionLines *lines)
{
    uint64_t samples = line_table_samples(table);
    *lines = (FunctionLines){.function = table->function,
                             .event = table->event,
                             .table = table,
                             .weight = samples == UNKNOWN ? line_table_weight(table) : samples};
    uint64_t *executions = line_table_executions(table);
    for (Id id = 0; id < table->lines.len; id++) {
        const TimedLine *timed = &table->lines.at[id];
        LineFigures line = {.file = profile_text(profile, timed->file),
                            .line = timed->line,
                            .samples = timed->samples,
                            .executions = executions[id],
                            .avg_us = timed->avg_us,
                            .max_us = timed->max_us,
                            .first_edge = id};
        line.text = profile_text(profile, timed->text);
        line.weight =
            samples == UNKNOWN ? multiply_known(executions[id], timed->avg_us) : timed->samples;
        line.pct = line.weight == UNKNOWN || lines->weight == UNKNOWN || !lines->weight
                       ? NAN
                       : (double)line.weight * 100 / (double)lines->weight;
        line.rare = table->calls != UNKNOWN && executions[id] < table->calls / RARE_ONE_IN;
        vec_push(lines->lines, line);
    }
    free(executions);
    sort_lines(lines);
    mark_loops(lines);
}

/* The function's own file comes first. */
static int compare_own_first(const void *a, const void *b, void *own)
{
    int order = COMPARE(compare_text(((const LineFigures *)a)->file, own) != 0,
                        compare_text(((const LineFigures *)b)->file, own) != 0);
    return order ? order : compare_lines(a, b);
}

void lines_of_annotation(const Annotation *annotation, FunctionLines *lines)
{
    *lines = (FunctionLines){
        .function = annotation->function, .event = annotation->event, .weight = annotation->weight};
    const char *own = NULL;
    vec_each (instruction, annotation->instructions) {
        if (!own && !instruction->inlined) own = instruction->file;
        /* Hits on code without a line must not vanish. */
        if (!instruction->file && !(instruction->pct > 0)) continue;
        vec_push(lines->lines, (LineFigures){.file = instruction->file,
                                             .line = instruction->line,
                                             .samples = instruction->samples,
                                             .executions = UNKNOWN,
                                             .avg_us = UNKNOWN,
                                             .max_us = UNKNOWN,
                                             .weight = instruction->weight,
                                             .pct = instruction->pct,
                                             .beneath = instruction->beneath,
                                             .inlined = instruction->inlined,
                                             .in_loop = instruction->loops > 0});
    }
    vec_sort_with(lines->lines, compare_own_first, (void *)own);
    size_t count = 0;
    vec_each (line, lines->lines) {
        LineFigures *last = count ? &lines->lines.at[count - 1] : NULL;
        if (!last || compare_lines(last, line)) {
            lines->lines.at[count++] = *line;
            continue;
        }
        last->samples = add_known(last->samples, line->samples);
        last->weight = add_known(last->weight, line->weight);
        last->pct += line->pct;
        last->in_loop |= line->in_loop;
        amount_add(&last->beneath, line->beneath);
    }
    lines->lines.len = count == 1 && !lines->lines.at[0].file ? 0 : count;
}

Id lines_hottest(const FunctionLines *lines)
{
    const LineFigures *all = lines->lines.at;
    Id best = 0;
    for (Id id = 1; id < lines->lines.len; id++)
        if (all[id].pct > all[best].pct ||
            (!(all[best].pct > 0) && all[id].beneath.weight > all[best].beneath.weight) ||
            (isnan(all[best].pct) && all[id].avg_us + 1 > all[best].avg_us + 1))
            best = id;
    return best;
}

bool line_text(Analysis *analysis, const CodeImage *image, const char *file, uint32_t line,
               Span *text)
{
    for (size_t i = 0; image && file && i < image->sources.len; i++) {
        const SourceLine *source = &image->sources.at[i];
        if (source->line != line || strcmp(source->file, file) != 0) continue;
        *text = span_of(source->text);
        return true;
    }
    return file && source_line(&analysis->sources, analysis->finder, file, line, text);
}

void function_lines_free(FunctionLines *lines)
{
    vec_free(lines->lines);
    vec_free(lines->edges);
}
