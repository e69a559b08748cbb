#include "read/pack/reader.h"

#include "read/pack/summaries.h"

#define LARGEST_BODY ((uint64_t)16 << 30)

bool pack_probe(Span head) { return span_starts(head, "\x89TPROF"); }

static void read_capture_record(Decoder *decoder)
{
    Cursor *in = &decoder->in;
    Capture capture = {.path = get_string(decoder, in), .side = decoder->reading->capture.side};
    capture.host = get_host(decoder);
    capture.host_stated = get_below(in, 2);
    capture.formats = (uint32_t)get_below(in, UINT32_MAX) | 1U << FORMAT_PACK;
    capture.repairs = (uint32_t)get_below(in, UINT32_MAX);
    capture.lost_samples = take_varint(in);
    capture.skipped_lines = take_varint(in);
    capture.first_skipped[0].number = take_varint(in);
    size_t facts = get_count(in);
    for (size_t fact = 0; fact < facts; fact++) {
        StrId value = get_string(decoder, in);
        if (fact < FACT_COUNT) capture.facts[fact] = value;
    }
    if (!capture.path) take_bytes(in, UINT64_MAX);
    if (!in->failed) vec_push(decoder->builder->profile->captures, capture);
}

static void read_origins(Decoder *decoder)
{
    Cursor *in = &decoder->in;
    size_t captures = get_count(in);
    if (!captures) take_bytes(in, UINT64_MAX);
    for (; captures && decoder_continues(decoder); captures--) read_capture_record(decoder);
    decoder->builder->profile->partial |= get_below(in, 2) != 0;
    for (size_t count = get_count(in); count && decoder_continues(decoder); count--)
        builder_note(decoder->builder, "%s", span_of(get_text(decoder)).at);
    for (size_t count = get_count(in); count && decoder_continues(decoder); count--) {
        Unpaired unpaired = {.event = get_id(in, &decoder->events)};
        unpaired.name = get_string(decoder, in);
        unpaired.count = take_varint(in);
        if (!in->failed) builder_unpaired(decoder->builder, unpaired);
    }
}

static Cursor get_column(Cursor *in) { return (Cursor){take_bytes(in, take_varint(in)), false}; }

/* Into an empty profile the frames go as they are; otherwise each has to be looked up. */
static void read_frames(Decoder *decoder)
{
    Builder *builder = decoder->builder;
    StackSet *stacks = &builder->stacks;
    size_t count = get_count(&decoder->in);
    Cursor steps = get_column(&decoder->in);
    Cursor locations = get_column(&decoder->in);
    bool fresh = stacks->locations.len == 1;
    if (count > steps.rest.len || !reading_has_room(decoder->reading, count * sizeof(Frame)))
        count = steps.failed = true;
    if (fresh) vec_reserve(stacks->locations, count + 1);
    else vec_push(decoder->frames, ROOT_FRAME);
    Id *path = mem_resize(NULL, MAX_STACK_DEPTH + 2, sizeof *path);
    size_t depth = path[0] = ROOT_FRAME;
    for (; decoder->frame_count < count; decoder->frame_count++) {
        depth -= (size_t)get_below(&steps, depth + 1);
        Id location = get_id(&locations, &decoder->locations);
        if (steps.failed || locations.failed || depth == MAX_STACK_DEPTH ||
            location == NO_STACK_LOCATION)
            break;
        Id frame = fresh ? stacks_append(stacks, path[depth], location)
                         : stacks_child(stacks, path[depth], location);
        path[++depth] = frame;
        if (!fresh) vec_push(decoder->frames, frame);
    }
    decoder->in.failed |= decoder->frame_count < count;
    free(path);
}

static void read_samples(Decoder *decoder)
{
    const Profile *profile = decoder->builder->profile;
    size_t count = get_count(&decoder->in);
    Cursor columns[PACK_COLUMNS];
    for (size_t i = 0; i < PACK_COLUMNS; i++) columns[i] = get_column(&decoder->in);
    bool timeless = decoder->reading->options->timeless;
    if (!timeless && reading_has_room(decoder->reading, count * sizeof(Sample)))
        vec_reserve(decoder->builder->profile->samples, profile->samples.len + count);
    for (uint64_t time = 0; count && decoder_continues(decoder); count--) {
        size_t context = (size_t)get_below(&columns[PACK_COLUMN_CONTEXT], decoder->contexts.len);
        Sample sample = {.stack = get_frame(decoder, &columns[PACK_COLUMN_STACK]),
                         .count = (uint32_t)get_below(&columns[PACK_COLUMN_SAMPLES], UINT32_MAX),
                         .weight = take_varint(&columns[PACK_COLUMN_WEIGHT])};
        time += unzigzag(take_varint(&columns[PACK_COLUMN_TIME]));
        for (size_t i = 0; i < PACK_COLUMNS; i++) decoder->in.failed |= columns[i].failed;
        if (decoder->in.failed) return;
        sample.context = decoder->contexts.at[context];
        sample.time = timeless ? UNKNOWN : time;
        sample.weight =
            multiply_known(sample.weight, decoder->scales.at[decoder->context_events.at[context]]);
        if (!timeless ||
            profile->events.at[sample_context(profile, &sample)->event].kind == EVENT_WAIT)
            sample.payload = get_string(decoder, &columns[PACK_COLUMN_PAYLOAD]);
        else take_varint(&columns[PACK_COLUMN_PAYLOAD]);
        decoder->reading->found |= builder_sample(decoder->builder, sample);
    }
}

void pack_read_body(Reading *reading, Span body)
{
    static void (*const parts[])(Decoder *) = {
        decoder_read_tables,  read_packed_images,      read_origins,        read_frames,
        read_packed_listings, read_packed_line_tables, read_packed_reports, read_samples};
    Decoder decoder = {.reading = reading,
                       .builder = reading->builder,
                       .in = {body, false},
                       .renames_host = reading->options->several};
    for (size_t i = 0; i < COUNT_OF(parts) && decoder_continues(&decoder); i++) parts[i](&decoder);
    if (!reading->halted && (decoder.in.failed || decoder.in.rest.len))
        reading_fail(reading, 0,
                     "the pack is damaged: its checksum holds, but its content is malformed");
    decoder_free(&decoder);
}

static void read_one(Reading *reading)
{
    Buf bytes = {0};
    Buf body = {0};
    PackHeader header = {0};
    Error error = {0};
    source_read_exactly(&reading->source, &bytes, PACK_HEADER_SIZE);
    bool sound = pack_read_header(buf_span(&bytes), &header, &error) &&
                 (MAX(header.body_size, header.packed_size) <= LARGEST_BODY ||
                  fail(&error, STATUS_INPUT, "the pack is larger than the limit of 16 GiB"));
    buf_clear(&bytes);
    if (sound && reading_has_room(reading, header.body_size + header.packed_size)) {
        sound = (source_read_exactly(&reading->source, &bytes, (size_t)header.packed_size) ||
                 fail(&error, STATUS_INPUT, "the pack is cut short")) &&
                pack_unseal(&header, buf_span(&bytes), &body, &error);
        buf_free(&bytes);
        if (sound) pack_read_body(reading, buf_span(&body));
    }
    if (!sound) reading_fail(reading, 0, "%s", error.message);
    buf_free(&bytes);
    buf_free(&body);
}

void pack_read(Reading *reading)
{
    do read_one(reading);
    while (!reading->halted && source_peek(&reading->source, 1).len);
}
