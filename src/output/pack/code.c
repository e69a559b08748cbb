#include "output/pack/code.h"

#include "base/sort.h"
#include "query/lines.h"

/* As many as the view of lines fills in between two that have code. */
enum { CONTEXT_LINES = 12 };

typedef struct {
    uint64_t function;
    Hit hit;
} UsedLocation;

static void put_source_line(Encoder *encoder, Analysis *analysis, const CodeImage *image,
                            const char *file, uint32_t line, PackTable *table)
{
    Span text;
    if (!line_text(analysis, image, file, line, &text)) return;
    put_text(encoder, &table->bytes, file);
    put_varint(&table->bytes, line);
    put_varint(&table->bytes, strings_intern(&encoder->strings, span_to_nul(text)));
    table->count++;
}

static int compare_code_lines(const void *a, const void *b)
{
    int order = compare_text(((const CodeLine *)a)->file, ((const CodeLine *)b)->file);
    return order ? order : COMPARE(((const CodeLine *)a)->line, ((const CodeLine *)b)->line);
}

static void put_sources(Encoder *encoder, Analysis *analysis, const CodeImage *image,
                        PackTable *table)
{
    VEC(CodeLine) lines = {0};
    vec_each (line, image->lines)
        if (line->file) vec_push(lines, *line);
    vec_sort(lines, compare_code_lines);
    vec_each (line, lines) {
        bool follows = line > lines.at && !compare_text(line[-1].file, line->file) &&
                       line->line - line[-1].line <= CONTEXT_LINES;
        for (uint32_t number = follows ? line[-1].line + 1 : line->line;
             number && number <= line->line; number++)
            put_source_line(encoder, analysis, image, line->file, number, table);
    }
    vec_free(lines);
}

static void put_image(Encoder *encoder, Analysis *analysis, const CodeImage *image,
                      bool with_source, Buf *out)
{
    put_function(encoder, out, image->function);
    put_module(encoder, out, image->module);
    put_varint(out, image->machine);
    put_varint(out, image->address);
    put_known(out, image->file_offset);
    put_text(encoder, out, image->path);
    put_varint(out, image->bytes.len);
    buf_add(out, image->bytes);
    put_varint(out, image->lines.len);
    vec_each (line, image->lines) {
        put_varint(out,
                   line->address - (line == image->lines.at ? image->address : line[-1].address));
        put_text(encoder, out, line->file);
        put_text(encoder, out, line->inlined);
        put_varint(out, line->line);
    }
    put_varint(out, image->names.len);
    vec_each (name, image->names) {
        put_varint(out,
                   name->address - (name == image->names.at ? image->address : name[-1].address));
        put_text(encoder, out, name->name);
    }
    PackTable sources = {0};
    if (with_source) put_sources(encoder, analysis, image, &sources);
    put_table(out, &sources);
}

static void put_pieces(Encoder *encoder, Analysis *analysis, Id function, Hits *hits,
                       bool with_source, PackTable *table)
{
    for (size_t done = 0; done < hits->len;) {
        size_t count = hits_take_heaviest(analysis->profile, hits->at + done, hits->len - done);
        FoundCode found;
        code_find(analysis, function, hits->at + done, count, false, &found);
        if (found.build_id && *found.build_id)
            encoder->build_ids[found.image.module] = found.build_id;
        if (found.image.path)
            put_image(encoder, analysis, &found.image, with_source, &table->bytes);
        table->count += found.image.path != NULL;
        found_code_free(&found);
        done += count;
    }
}

void put_images(Encoder *encoder, Analysis *analysis, const uint8_t *uses, bool with_source,
                Buf *out)
{
    const Profile *profile = analysis->profile;
    VEC(UsedLocation) used = {0};
    for (Id id = 1; id < profile->locations.len; id++) {
        const Location *location = &profile->locations.at[id];
        bool placed = location->address != UNKNOWN || location->offset != UNKNOWN;
        if (!uses[id] || !placed || location->inlined || location->kind == KIND_JIT ||
            span_is(span_of(function_name(profile, location->function)), "[unknown]"))
            continue;
        vec_push(used, (UsedLocation){location->function,
                                      {.location = id,
                                       .innermost = id,
                                       .self = {uses[id] >= USE_LEAF, uses[id] >= USE_LEAF}}});
    }
    vec_sort_by_key(used);
    PackTable table = {0};
    Hits hits = {0};
    vec_each (entry, used) {
        vec_push(hits, entry->hit);
        if (entry != &vec_last(used) && entry[1].function == entry->function) continue;
        put_pieces(encoder, analysis, (Id)entry->function, &hits, with_source, &table);
        hits.len = 0;
    }
    put_table(out, &table);
    vec_free(hits);
    vec_free(used);
}

void put_listings(Encoder *encoder, const ExportOptions *options, Buf *out)
{
    put_varint(out, encoder->profile->listings.len);
    vec_each (listing, encoder->profile->listings) {
        put_function(encoder, out, listing->function);
        put_event(encoder, out, listing->event);
        put_known(out, listing->start);
        put_known(out, listing->samples);
        put_known(out, listing->weight);
        put_real(out, listing->share_pct);
        put_varint(out, listing->instructions.len);
        vec_each (instruction, listing->instructions) {
            put_known(out, instruction->address);
            put_known(out, instruction->samples);
            put_known(out, instruction->weight);
            put_real(out, instruction->pct);
            put_string(encoder, out, instruction->text);
            put_string(encoder, out, options->with_source ? instruction->source : 0);
            put_string(encoder, out, instruction->file);
            put_varint(out, instruction->line);
        }
    }
}

static void put_timed_line(Encoder *encoder, Analysis *analysis, const TimedLine *line,
                           bool with_source, Buf *out)
{
    Span text = profile_span(encoder->profile, line->text);
    bool known =
        with_source &&
        (line->text ||
         line_text(analysis, NULL, profile_text(encoder->profile, line->file), line->line, &text));
    put_string(encoder, out, line->file);
    put_varint(out, known ? strings_intern(&encoder->strings, span_to_nul(text)) : 0);
    put_varint(out, line->line);
    put_known(out, line->avg_us);
    put_known(out, line->max_us);
    put_known(out, line->samples);
}

void put_line_tables(Encoder *encoder, Analysis *analysis, const ExportOptions *options, Buf *out)
{
    put_varint(out, encoder->profile->line_tables.len);
    vec_each (table, encoder->profile->line_tables) {
        put_function(encoder, out, table->function);
        put_event(encoder, out, table->event);
        put_known(out, table->calls);
        put_real(out, table->share_pct);
        put_varint(out, table->lines.len);
        vec_each (line, table->lines)
            put_timed_line(encoder, analysis, line, options->with_source, out);
        put_varint(out, table->edges.len);
        vec_each (edge, table->edges) {
            put_varint(out, edge->from);
            put_varint(out, (Id)(edge->to + 1));
            put_varint(out, edge->count);
        }
    }
}
