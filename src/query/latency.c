#include "query/latency.h"

#include "base/sort.h"

void add_folded_stack(const Selection *selection, Id leaf, Buf *out)
{
    const Profile *profile = selection->profile;
    IdVec functions = {0};
    for (Id frame = leaf; frame != ROOT_FRAME || !functions.len;
         frame = selection_visible(selection, profile->frames.at[frame].parent))
        vec_push(functions, frame_location(profile, frame)->function);
    for (size_t i = functions.len; i-- > 0;) {
        size_t start = out->len;
        buf_text(out, function_label(profile, functions.at[i]));
        for (char *c = out->at + start; *c; c++)
            if (*c == ';') *c = ':';
        if (i) buf_char(out, ';');
    }
    vec_free(functions);
}

/* The program waits in a library, which waits in the kernel. */
static Id waiting_function(const Selection *selection, Id leaf)
{
    const Profile *profile = selection->profile;
    Id fallback = NO_ID;
    for (Id frame = leaf; frame != ROOT_FRAME;
         frame = selection_visible(selection, profile->frames.at[frame].parent)) {
        const Location *location = frame_location(profile, frame);
        if (location->kind == KIND_KERNEL ||
            span_is(span_of(function_name(profile, location->function)), "[unknown]"))
            continue;
        if (!span_has(span_of(function_dso(profile, location->function)), ".so"))
            return location->function;
        if (fallback == NO_ID) fallback = location->function;
    }
    return fallback;
}

typedef struct {
    uint64_t duration;
    Id row;
} Wait;

typedef struct {
    Id payload, leaf, row;
} KnownStack;

typedef struct {
    const Selection *selection;
    Arena *arena;
    Latencies *rows;
    size_t first;
    Strings names; /* of the rows from `first` on */
    VEC(KnownStack) known;
    HashIndex index;
} Grouper;

static Id named_row(Grouper *grouper, Span call, Id leaf)
{
    Buf name = {0};
    buf_add(&name, call);
    buf_char(&name, '\n');
    if (leaf != ROOT_FRAME) add_folded_stack(grouper->selection, leaf, &name);
    size_t row = grouper->first + strings_intern(&grouper->names, buf_span(&name)) - 1;
    if (row == grouper->rows->len) {
        Latency latency = {.event = grouper->selection->scope.event,
                           .call = arena_copy(grouper->arena, call),
                           .function = waiting_function(grouper->selection, leaf)};
        if (leaf != ROOT_FRAME)
            latency.stack = arena_copy(grouper->arena, span_from(buf_span(&name), call.len + 1));
        vec_push(*grouper->rows, latency);
    }
    buf_free(&name);
    return (Id)row;
}

static Id row_of(Grouper *grouper, const Kept *kept, bool by_stack)
{
    KnownStack key = {kept_sample(grouper->selection, kept)->payload,
                      by_stack ? kept->leaf : ROOT_FRAME, NO_ID};
    Id id = record_intern(&grouper->index, grouper->known, offsetof(KnownStack, row), key);
    Span call = span_from(profile_span(grouper->selection->profile, key.payload), strlen("call="));
    if (grouper->known.at[id].row == NO_ID)
        grouper->known.at[id].row = named_row(grouper, call, key.leaf);
    return grouper->known.at[id].row;
}

void add_latencies(const Selection *selection, Arena *arena, Latencies *rows)
{
    const Profile *profile = selection->profile;
    Grouper grouper = {.selection = selection, .arena = arena, .rows = rows, .first = rows->len};
    bool by_stack = strcmp(event_label(profile, selection->scope.event), "off-cpu") == 0;
    VEC(Wait) waits = {0};
    vec_each (kept, selection->kept) {
        Wait wait = {kept_weight(selection, kept), row_of(&grouper, kept, by_stack)};
        vec_push(waits, wait);
        rows->at[wait.row].count += kept_sample(selection, kept)->count;
        rows->at[wait.row].total += kept_weight(selection, kept);
    }
    /* Percentiles by nearest rank. They are unknown where a pack kept only sums. */
    vec_sort_by_key(waits);
    uint64_t *ranks = mem_zeroed(rows->len, sizeof *ranks);
    vec_each (wait, waits) {
        Latency *row = &rows->at[wait->row];
        uint64_t rank = ++ranks[wait->row];
        if (rank == (row->count + 1) / 2) row->p50 = wait->duration;
        if (rank == (row->count * 99 + 99) / 100) row->p99 = wait->duration;
        row->max = wait->duration;
    }
    for (size_t i = grouper.first; i < rows->len; i++)
        if (ranks[i] != rows->at[i].count)
            rows->at[i].p50 = rows->at[i].p99 = rows->at[i].max = UNKNOWN;
    vec_each (unpaired, profile->unpaired) {
        Id row = unpaired->event == selection->scope.event
                     ? named_row(&grouper, profile_span(profile, unpaired->name), ROOT_FRAME)
                     : NO_ID;
        if (row != NO_ID) rows->at[row].unpaired += unpaired->count;
    }
    free(ranks);
    vec_free(waits);
    vec_free(grouper.known);
    index_free(&grouper.index);
    strings_free(&grouper.names);
}
