#include "query/annotation.h"

#include "base/text.h"

static double share_of(uint64_t part, uint64_t whole)
{
    return part == UNKNOWN || whole == UNKNOWN ? NAN
           : whole                             ? (double)part * 100 / (double)whole
                                               : 0;
}

void annotate_listing(const Profile *profile, const Listing *listing, Annotation *annotation)
{
    *annotation = (Annotation){.function = listing->function,
                               .event = listing->event,
                               .origin = ORIGIN_LISTING,
                               .samples = listing->samples,
                               .weight = listing->weight};
    vec_each (listed, listing->instructions) {
        Instruction instruction = {.address = listed->address,
                                   .samples = listed->samples,
                                   .weight = listed->weight,
                                   .line = listed->line};
        instruction.offset = listed->address == UNKNOWN || listed->address < listing->start
                                 ? UNKNOWN
                                 : listed->address - listing->start;
        instruction.pct =
            isnan(listed->pct) ? share_of(listed->weight, listing->weight) : listed->pct;
        instruction.text = profile_text(profile, listed->text);
        instruction.source = profile_text(profile, listed->source);
        instruction.file = profile_text(profile, listed->file);
        vec_push(annotation->instructions, instruction);
    }
    analyse_flow(&annotation->instructions, listing->start);
}

static void add_self(Annotation *annotation, Instruction *instruction, Amount self)
{
    instruction->samples += self.count;
    instruction->weight += self.weight;
    annotation->samples += self.count;
    annotation->weight += self.weight;
}

static void take_line(const Profile *profile, const Hit *hit, Instruction *instruction)
{
    const Location *innermost = &profile->locations.at[hit->innermost];
    if (instruction->file || !innermost->file) return;
    instruction->file = profile_text(profile, innermost->file);
    instruction->line = innermost->line;
}

static void from_code(const Profile *profile, const Hit *hits, size_t count, Annotation *annotation)
{
    const FoundCode *code = &annotation->code;
    vec_each (decoded, code->instructions) {
        size_t rank = vec_rank(code->image.lines, decoded->address);
        CodeLine line = rank ? code->image.lines.at[rank - 1] : (CodeLine){0};
        vec_push(annotation->instructions,
                 (Instruction){.address = decoded->address,
                               .offset = decoded->address - code->image.address,
                               .text = decoded->text,
                               .file = line.file,
                               .line = line.line,
                               .inlined = line.inlined});
    }
    uint64_t unplaced = 0;
    for (const Hit *hit = hits; hit < hits + count; hit++) {
        uint64_t offset = location_offset_in(&profile->locations.at[hit->location], &code->image);
        Id id = code_instruction_at(code, offset);
        Id call = offset == UNKNOWN ? NO_ID : code_call_at(code, offset);
        if (call != NO_ID) amount_add(&annotation->instructions.at[call].beneath, hit->beneath);
        if (id == NO_ID) unplaced += hit->self.count;
        if (id == NO_ID || !amount_any(hit->self)) continue;
        add_self(annotation, &annotation->instructions.at[id], hit->self);
        take_line(profile, hit, &annotation->instructions.at[id]);
    }
    if (unplaced)
        buf_printf(&annotation->code.remarks,
                   "%s sample%s could not be placed: print offsets with perf script -F +symoff\n",
                   count_text(unplaced).text, plural(unplaced));
    annotation->origin = ORIGIN_CODE;
}

typedef struct {
    uint64_t offset, address;
    uint32_t line;
    const Hit *hit;
} PlacedHit;

static int compare_placed(const void *a, const void *b)
{
    const PlacedHit *x = a;
    const PlacedHit *y = b;
    if (x->offset != y->offset || x->offset != UNKNOWN) return COMPARE(x->offset, y->offset);
    return x->address != y->address ? COMPARE(x->address, y->address) : COMPARE(x->line, y->line);
}

static void from_offsets(const Profile *profile, const Hit *hits, size_t count,
                         Annotation *annotation)
{
    VEC(PlacedHit) placed = {0};
    bool guessed = false;
    for (const Hit *hit = hits; hit < hits + count; hit++) {
        const Location *location = &profile->locations.at[hit->location];
        PlacedHit entry = {location_offset(location, &guessed), location->address,
                           profile->locations.at[hit->innermost].line, hit};
        if (entry.offset != UNKNOWN || entry.address != UNKNOWN || entry.line)
            vec_push(placed, entry);
    }
    vec_sort(placed, compare_placed);
    vec_each (entry, placed) {
        /* A printed address is not the one that objdump shows, so it stands in only for a missing
         * offset. */
        if (entry == placed.at || compare_placed(entry - 1, entry))
            vec_push(annotation->instructions,
                     (Instruction){.address = entry->offset == UNKNOWN ? entry->address : UNKNOWN,
                                   .offset = entry->offset});
        Instruction *instruction = &vec_last(annotation->instructions);
        add_self(annotation, instruction, entry->hit->self);
        amount_add(&instruction->beneath, entry->hit->beneath);
        take_line(profile, entry->hit, instruction);
    }
    if (guessed)
        buf_text(&annotation->code.remarks,
                 "this version of perf printed wrong offsets; those shown are estimates, of which "
                 "only the last three digits are sure\n");
    annotation->origin = placed.len ? ORIGIN_OFFSETS : ORIGIN_NONE;
    vec_free(placed);
}

static void from_hits(Analysis *analysis, const Selection *selection, bool intel,
                      Annotation *annotation)
{
    const Profile *profile = analysis->profile;
    Hits hits = function_hits(&analysis->index, selection, annotation->function);
    size_t count = hits_take_heaviest(profile, hits.at, hits.len);
    Location first = profile->locations.at[count ? hits.at[0].location : NO_STACK_LOCATION];
    if (first.address != UNKNOWN || first.offset != UNKNOWN)
        code_find(analysis, annotation->function, hits.at, count, intel, &annotation->code);
    if (annotation->code.image.path) from_code(profile, hits.at, count, annotation);
    else if (count) from_offsets(profile, hits.at, count, annotation);
    uint64_t others = 0;
    for (size_t i = count; i < hits.len; i++) others += hits.at[i].self.count;
    if (count < hits.len)
        buf_printf(&annotation->code.remarks,
                   "other code of this name (an overload, or another build) has %s more sample%s; "
                   "select it by a filter, such as a host\n",
                   count_text(others).text, plural(others));
    vec_each (instruction, annotation->instructions) {
        instruction->pct = share_of(instruction->weight, annotation->weight);
        instruction->samples = selection_count(selection, instruction->samples);
    }
    annotation->samples = selection_count(selection, annotation->samples);
    annotation->whole = selection->whole.weight;
    analyse_flow(&annotation->instructions, UNKNOWN);
    vec_free(hits);
}

static bool from_samples(Analysis *analysis, const Scope *scope, Id function, bool intel,
                         Annotation *annotation, Error *error)
{
    Scope unshaped = *scope;
    for (size_t i = 0; i < scope->filter_count; i++)
        unshaped.unshaped |= scope->filters[i].kind != FILTER_WHERE &&
                             scope->filters[i].kind != FILTER_TIME &&
                             scope->filters[i].kind > FILTER_IGNORE;
    unshaped.no_inline = false;
    Holds holds = {0};
    const Selection *selection = analysis_select(analysis, &unshaped, &holds, error);
    if (!selection) return false;
    annotation->function = function_host(&analysis->index, selection, function);
    from_hits(analysis, selection, intel, annotation);
    if (annotation->function != function)
        buf_printf(&annotation->code.remarks, "%s is inlined; this is its heaviest host\n",
                   function_label(analysis->profile, function));
    holds_release(&holds);
    return progress_check(analysis->index.progress, 0, error);
}

/* A listing can't follow filters, so with any the binary goes first. */
bool annotate_function(Analysis *analysis, const Scope *scope, Id function, bool intel,
                       Annotation *annotation, Error *error)
{
    const Profile *profile = analysis->profile;
    const Listing *listing = profile_listing(profile, function, scope->event);
    bool sampled = event_totals(profile, scope->event)->basis == BASIS_SAMPLES;
    *annotation = (Annotation){.function = function, .event = scope->event};
    if (sampled && (!listing || scope->filter_count) &&
        !from_samples(analysis, scope, function, intel, annotation, error))
        return false;
    if (!listing || annotation->origin == ORIGIN_CODE) return true;
    annotation_free(annotation);
    annotate_listing(profile, listing, annotation);
    if (scope->filter_count)
        buf_text(&annotation->code.remarks, "filters do not apply to a captured listing\n");
    return true;
}

Id annotation_hottest(const Annotation *annotation)
{
    const Instruction *all = annotation->instructions.at;
    Id best = 0;
    for (Id id = 1; id < annotation->instructions.len; id++)
        if (all[id].pct > all[best].pct ||
            (!(all[best].pct > 0) && all[id].beneath.weight > all[best].beneath.weight))
            best = id;
    return best;
}

void annotation_free(Annotation *annotation)
{
    vec_free(annotation->instructions);
    found_code_free(&annotation->code);
}
