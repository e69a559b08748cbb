#include "read/script/script.h"

#include "read/script/sideband.h"
#include "read/script/stack.h"

#include <inttypes.h>

typedef enum {
    PLACE_BETWEEN,  /* no sample is open */
    PLACE_INSIDE,   /* right after a header or frame */
    PLACE_AFTER,    /* after a blank line; the frames of a double-spaced paste may still follow */
    PLACE_STRANDED, /* after a blank line and an unknown one, which may have been a header */
} Place;

typedef struct {
    TextReading *text;
    Unwrapper unwrapper;
    ScriptShape shape;
    ScriptStack stack;
    bool headerless, chained;
    Place place;
    Sample sample;
    Id own_location; /* what the header line itself names, or NO_ID */
    Context last_context;
    Id last_context_id;
} Script;

static bool is_strong_header(const ScriptHeader *header)
{
    return header->time != UNKNOWN && (header->tid != NO_NUMBER || header->event.len ||
                                       header->cpu != NO_NUMBER || ends_with_dso(header->tail));
}

static bool is_source_row(const Script *script, Span line)
{
    Span file;
    uint32_t number = 0;
    bool inlined = false;
    if (span_first(line) == '\t' || !parse_source_row(line, &file, &number, &inlined)) return false;
    ScriptHeader header;
    if (parse_script_header(line, &script->shape, &header) && header.anchored) return false;
    return frame_layout(line) == FRAME_NO || span_indent(line) == 2 ||
           (script->shape.has_dso && span_peek_word(line).len < 4);
}

static Fit frame_fit(const Script *script, Span line, FrameLayout layout)
{
    if (ends_with_dso(line))
        return layout != FRAME_MAYBE || span_trim(line).len > span_peek_word(line).len + 3
                   ? FIT_WHOLE
                   : FIT_WEAK;
    if (layout == FRAME_MAYBE && span_peek_word(line).len < 4) return FIT_WEAK;
    return script->shape.has_dso ? FIT_CUT : FIT_OPEN;
}

static Fit script_fit(const void *reader, Span line)
{
    const Script *script = reader;
    FrameLayout layout = frame_layout(line);
    if (layout != FRAME_CHAINED && (span_indent(line) || span_ends(line, " (inlined)")) &&
        is_source_row(script, line))
        return FIT_OPEN;
    if (layout != FRAME_NO) return frame_fit(script, line, layout);
    ScriptHeader header;
    if (!parse_script_header(line, &script->shape, &header)) return FIT_NONE;
    if (span_first(line) == '#' && header.time == UNKNOWN) return FIT_OPEN;
    if (header.time == UNKNOWN && header.tid == NO_NUMBER)
        return header.anchored ? FIT_WEAK : FIT_NONE;
    if (!header.anchored && !header.comm.len) return FIT_NONE;
    if (ends_with_dso(header.tail)) return FIT_WHOLE;
    if (script->shape.has_event && !header.event.len && !span_has(header.tail, "PERF_RECORD_"))
        return FIT_CUT;
    bool lacks_dso = !script->chained && script->shape.has_dso && !span_has(header.event, ":") &&
                     !span_has(header.tail, "PERF_RECORD_");
    return (lacks_dso || opens_dso(header.tail)) && !span_has(header.tail, ") ") ? FIT_CUT
                                                                                 : FIT_OPEN;
}

/* Whether the line is a header, given that it is no frame. One without time or event needs frames
 * below it, or a location on it. */
static bool is_header(Lines *lines, size_t ahead, const ScriptShape *shape, ScriptHeader *header)
{
    enum { KERNEL_COMM = 15, LONGEST_COMM = 64 };
    Span line = lines_text(lines, ahead);
    if (!parse_script_header(line, shape, header)) return false;
    if (is_strong_header(header) || span_starts(span_trim(header->tail), "PERF_RECORD_"))
        return true;
    if (header->comm.len > (span_first(line) == '#' ? KERNEL_COMM : LONGEST_COMM) ||
        (span_first(line) == '#' && header->tid == NO_NUMBER && header->time == UNKNOWN))
        return false;
    Span next = lines_text(lines, ahead + 1);
    FrameLayout below = frame_layout(next);
    bool fielded = header->anchored || header->tid != NO_NUMBER || header->period != UNKNOWN ||
                   header->cpu != NO_NUMBER;
    if (!fielded && !span_trim(header->tail).len)
        return below == FRAME_CHAINED && header->comm.len < 16 && is_blank(span_last(line));
    if (below == FRAME_CHAINED ||
        (below != FRAME_NO &&
         (ends_with_dso(next) || (header->tid != NO_NUMBER && span_peek_word(next).len >= 4))))
        return fielded;
    /* Padding that prose doesn't have: a location's, or that of a command name in its 16 columns.
     */
    bool padded = span_end(header->comm) == line.at + 16 && span_indent(line) && fielded;
    return padded || (frame_layout(header->tail) != FRAME_NO &&
                      (ends_with_dso(line) ||
                       span_indent(header->tail) + span_peek_word(header->tail).len >= 17));
}

static bool script_probe(TextReading *text)
{
    Span line = lines_text(&text->lines, 0);
    FrameLayout layout = frame_layout(line);
    ScriptHeader header;
    if (layout == FRAME_NO || layout == FRAME_MAYBE) {
        if (is_header(&text->lines, 0, &(ScriptShape){.has_tid = true}, &header)) return true;
        return layout == FRAME_MAYBE && span_peek_word(line).len >= 4 && ends_with_dso(line) &&
               opens_dso(line);
    }
    bool full_width =
        span_indent(line) + span_peek_word(line).len >= 17 && span_peek_word(line).len >= 3;
    return full_width &&
           (ends_with_dso(line) || frame_layout(lines_text(&text->lines, 1)) == layout);
}

static void learn_shape(Script *script)
{
    Lines *lines = &script->text->lines;
    size_t headers = 0;
    size_t numbered[3] = {0};
    bool padded = false;
    bool spaced = false;
    for (size_t i = 0; i < WINDOW_LINES && lines_peek(lines, i); i++) {
        Span line = lines_text(lines, i);
        FrameLayout layout = frame_layout(line);
        ScriptHeader header;
        script->shape.has_dso |= opens_dso(line) || (layout != FRAME_NO && ends_with_dso(line));
        script->chained |=
            layout == FRAME_CHAINED || (layout != FRAME_NO && (layout == FRAME_MAYBE || headers) &&
                                        span_peek_word(line).len >= 4 && opens_dso(line));
        if (layout != FRAME_NO || !is_header(lines, i, &(ScriptShape){.has_tid = true}, &header) ||
            span_starts(line, "PERF_RECORD_"))
            continue;
        headers++;
        script->shape.has_event |= header.event.len > 0;
        numbered[header.time == UNKNOWN && header.period == UNKNOWN ? header.numbers
                                                                    : MIN(header.numbers, 1)]++;
        padded |= header.padded_tid;
        spaced |= span_has(line, "  ") || span_first(lines_text(lines, i + 1)) == '\t';
    }
    script->headerless = !headers;
    script->shape.has_tid = numbered[0] * 2 < headers && (padded || !spaced);
    script->shape.has_period = headers && numbered[2] == headers && !spaced;
}

static Id location_of(Script *script, Span text, bool remember)
{
    KnownLines *known = &script->text->lines.known;
    Id location = known_find(known, text);
    if (location != NO_ID) return location;
    ScriptFrame frame;
    if (!parse_script_frame(text, &frame)) return NO_ID;
    location = script_location(&script->stack, &frame);
    size_t before = known->bytes;
    if (remember) known_add(known, text, location);
    script->text->reading->held_bytes += known->bytes - before;
    return location;
}

static void close_sample(Script *script)
{
    if (script->place == PLACE_BETWEEN) return;
    if (!script->stack.frames.len && script->own_location != NO_ID)
        vec_push(script->stack.frames, script->own_location);
    script->sample.stack = script_take_stack(&script->stack);
    builder_sample(script->text->builder, script->sample);
    script->text->reading->found = true;
    script->text->reading->capture.formats |= 1U << FORMAT_PERF_SCRIPT;
    script->place = PLACE_BETWEEN;
}

static Id context_of(Script *script, const ScriptHeader *header)
{
    Reading *reading = script->text->reading;
    const Profile *profile = reading->builder->profile;
    const Context *last = &script->last_context;
    bool same_event =
        script->last_context_id != NO_ID &&
        span_equal(header->event, profile_span(profile, profile->events.at[last->event].name));
    Context context = reading_context(
        reading, same_event ? last->event
                            : builder_event(reading->builder, header->event, FORMAT_PERF_SCRIPT));
    context.comm = span_equal(header->comm, profile_span(profile, last->comm))
                       ? last->comm
                       : builder_optional(reading->builder, header->comm);
    context.pid = header->pid;
    context.tid = header->tid;
    context.cpu = header->cpu;
    if (!same_event && header->period != UNKNOWN) reading_has_periods(reading, context.event);
    if (!same_event || memcmp(&context, last, sizeof context) != 0)
        script->last_context_id = builder_context(reading->builder, context);
    script->last_context = context;
    return script->last_context_id;
}

static void open_sample(Script *script, const ScriptHeader *header)
{
    close_sample(script);
    Builder *builder = script->text->builder;
    script->sample = (Sample){.context = context_of(script, header),
                              .count = 1,
                              .time = header->time,
                              .weight = header->period == UNKNOWN ? 1 : header->period};
    script->own_location = NO_ID;
    builder->stacks.thread = (uint32_t)header->tid;
    script->place = PLACE_INSIDE;
    if (!span_trim(header->tail).len) return;
    bool tracepoint =
        builder->profile->events.at[script->last_context.event].kind == EVENT_TRACEPOINT;
    Span payload;
    Span location;
    split_script_tail(header->tail, tracepoint || span_has(span_peek_word(header->tail), "="),
                      &payload, &location);
    script->sample.payload = builder_optional(builder, payload);
    if (location.len)
        script->own_location = location_of(
            script, location, script->unwrapper.style == WRAP_NONE && ends_with_dso(location));
}

static bool is_frame(const Script *script, Span line, FrameLayout layout)
{
    if (layout == FRAME_NO || (layout != FRAME_CHAINED && is_source_row(script, line)))
        return false;
    if (layout == FRAME_CHAINED || (layout == FRAME_ALONE && script->headerless)) return true;
    if (ends_with_dso(line)) return script->chained || script->headerless;
    return script->place == PLACE_INSIDE && script->own_location == NO_ID &&
           (span_peek_word(line).len >= 4 || !script->shape.has_dso);
}

static void read_frame(Script *script, Span line, FrameLayout layout)
{
    TextReading *text = script->text;
    if (script->headerless && (script->place != PLACE_INSIDE || layout == FRAME_ALONE)) {
        ScriptHeader none;
        parse_script_header(NO_SPAN, &script->shape, &none);
        open_sample(script, &none);
    }
    if (script->place == PLACE_BETWEEN || script->place == PLACE_STRANDED) {
        text_skip(text);
        return;
    }
    bool settled = ends_with_dso(line) || (!script->shape.has_dso && layout == FRAME_CHAINED);
    Id location = location_of(
        script, line, settled && script->unwrapper.style == WRAP_NONE && !script->headerless);
    vec_push(script->stack.frames, location);
    script->place = PLACE_INSIDE;
    lines_drop(&text->lines);
}

static bool read_source_row(Script *script, Span line)
{
    Span file;
    uint32_t number = 0;
    bool inlined = false;
    if (script->place != PLACE_INSIDE || !is_source_row(script, line) ||
        !parse_source_row(line, &file, &number, &inlined))
        return false;
    if (!script->stack.frames.len && script->own_location != NO_ID)
        vec_push(script->stack.frames, script->own_location);
    if (script->stack.frames.len) script_add_source(&script->stack, file, number, inlined);
    return script->stack.frames.len > 0;
}

static bool read_header(Script *script)
{
    ScriptHeader header;
    if (!is_header(&script->text->lines, 0, &script->shape, &header)) return false;
    if (read_side_band(script->text->reading, &header)) close_sample(script);
    else open_sample(script, &header);
    return true;
}

static bool is_elision(Span line)
{
    return span_only(span_trim(line), "[]<>(). ") || span_has(line, "snip") || span_has(line, "…");
}

static bool pass_line(Script *script, Span line)
{
    bool blank = !span_trim(line).len;
    if (script->place != PLACE_BETWEEN) {
        if (blank) script->place = PLACE_AFTER;
        else if (is_elision(line)) close_sample(script);
        else if (script->place == PLACE_AFTER) script->place = PLACE_STRANDED;
    }
    return text_pass(script->text);
}

static bool starts_like_known_task(const Profile *profile, Span line)
{
    vec_each (context, profile->contexts) {
        Span comm = profile_span(profile, context->comm);
        if (comm.len && span_equal(span_head(comm, line.len), span_head(line, comm.len)))
            return true;
    }
    return false;
}

/* A last line without its newline is whole if it ends as the others do. */
static bool is_cut(Script *script, Span line, FrameLayout layout)
{
    if (!text_ends_here(script->text)) return false;
    Fit fit = script_fit(script, line);
    if (!span_trim(line).len) return line.len && script->place == PLACE_INSIDE && script->chained;
    if (fit == FIT_CUT || (layout != FRAME_NO && fit == FIT_WEAK && script->place == PLACE_INSIDE))
        return true;
    if (layout != FRAME_NO) return false;
    /* Half a header, unless it is the prose that a page ends with. */
    bool started =
        fit == FIT_OPEN || starts_like_known_task(script->text->builder->profile, span_trim(line));
    return started && fit != FIT_WHOLE &&
           (script->chained ? !is_source_row(script, line) && !span_has(line, "PERF_RECORD_")
                            : fit != FIT_OPEN);
}

static void drop_sample(Script *script)
{
    script->stack.frames.len = 0;
    script->place = PLACE_BETWEEN;
}

static bool read_line(Script *script, Span line)
{
    TextReading *text = script->text;
    FrameLayout layout = frame_layout(line);
    if (is_cut(script, line, layout)) {
        if (script->place == PLACE_INSIDE && script->chained &&
            (layout != FRAME_NO || !span_trim(line).len))
            drop_sample(script);
        text_cut_here(text, "sample");
    } else if (is_frame(script, line, layout)) {
        read_frame(script, line, layout);
    } else if (line.len && (read_source_row(script, line) || read_header(script) ||
                            read_perf_remark(text->reading, line))) {
        lines_drop(&text->lines);
    } else {
        return pass_line(script, line);
    }
    return true;
}

/* Takes the frames that need no parsing, whether a helper thread has marked them or not. */
static bool take_known_frames(Script *script)
{
    Lines *lines = &script->text->lines;
    IdVec *frames = &script->stack.frames;
    while (script->place == PLACE_INSIDE && script->chained && frames->len <= MAX_STACK_DEPTH) {
        lines_take_known(lines, frames);
        Span line = lines_text(lines, 0);
        Id known = line.len ? known_find(&lines->known, line) : NO_ID;
        if (known == NO_ID) break;
        vec_push(*frames, known);
        lines_drop(lines);
    }
    if (frames->len <= MAX_STACK_DEPTH) return true;
    return reading_check_depth(script->text->reading, frames->len,
                               text_line_number(script->text) - (frames->len - MAX_STACK_DEPTH));
}

/* Nearly all other lines of a clean capture: a blank one, or a header that is plainly whole. */
static bool take_plain_line(Script *script)
{
    const Line *line = lines_peek(&script->text->lines, 0);
    if (!line || line->unended || script->unwrapper.style != WRAP_NONE ||
        span_first(buf_span(&line->text)) == '\t')
        return false;
    ScriptHeader header;
    if (!parse_script_header(buf_span(&line->text), &script->shape, &header)) {
        if (script->place != PLACE_BETWEEN) script->place = PLACE_AFTER;
    } else if (header.time != UNKNOWN && header.tid != NO_NUMBER && header.event.len &&
               (script->chained ? !span_trim(header.tail).len : ends_with_dso(header.tail))) {
        open_sample(script, &header);
    } else {
        return false;
    }
    lines_drop(&script->text->lines);
    return reading_continue(script->text->reading);
}

static bool read_next(Script *script)
{
    Span line;
    return take_known_frames(script) &&
           (take_plain_line(script) ||
            (text_line(script->text, &script->unwrapper, &line) && read_line(script, line)));
}

static void script_read(TextReading *text)
{
    Script script = {
        .text = text,
        .stack = {.builder = text->builder, .any_inlined = text->lines.known.count > 0},
        .last_context_id = NO_ID};
    script.unwrapper = (Unwrapper){.lines = &text->lines, .fit = script_fit, .reader = &script};
    learn_shape(&script);
    unwrap_learn(&script.unwrapper);
    while (read_next(&script)) {}
    /* The source's state is settled only once its last line has been seen. */
    bool broken_off = text->reading->halted ||
                      (!lines_peek(&text->lines, 0) && text->reading->source.state != SOURCE_ENDED);
    if (broken_off && script.place == PLACE_INSIDE && script.chained) drop_sample(&script);
    close_sample(&script);
    script_stack_free(&script.stack);
    unwrap_free(&script.unwrapper);
}

const TextReader script_reader = {FORMAT_PERF_SCRIPT, script_probe, script_read};
