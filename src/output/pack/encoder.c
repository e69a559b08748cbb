#include "output/pack/encoder.h"

void encoder_init(Encoder *encoder, const Profile *profile)
{
    *encoder = (Encoder){.profile = profile};
    encoder->functions = mem_zeroed(profile->functions.len, sizeof(Id));
    encoder->modules = mem_zeroed(profile->modules.len, sizeof(Id));
    encoder->locations = mem_zeroed(profile->locations.len, sizeof(Id));
    encoder->events = mem_zeroed(profile->events.len, sizeof(Id));
    encoder->build_ids = mem_zeroed(profile->modules.len, sizeof(const char *));
}

void put_text(Encoder *encoder, Buf *out, const char *text)
{
    put_varint(out, text ? strings_intern(&encoder->strings, span_of(text)) : 0);
}

void put_string(Encoder *encoder, Buf *out, StrId id)
{
    put_text(encoder, out, profile_text(encoder->profile, id));
}

void put_real(Buf *out, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    put_fixed(out, bits, sizeof bits);
}

/* Adds the reference. True if the record is new, and so has to be added to its table. */
static bool refer(Buf *out, Id *number, PackTable *table)
{
    bool fresh = !*number;
    if (fresh) *number = (Id)++table->count;
    put_varint(out, *number - 1);
    return fresh;
}

void put_function(Encoder *encoder, Buf *out, Id id)
{
    if (!refer(out, &encoder->functions[id], &encoder->function_table)) return;
    const Function *function = &encoder->profile->functions.at[id];
    Buf *table = &encoder->function_table.bytes;
    put_string(encoder, table, function->name);
    put_string(encoder, table, function->dso);
    put_varint(table, function->serial != 0);
    put_varint(table, function->kind);
}

void put_module(Encoder *encoder, Buf *out, Id id)
{
    if (!refer(out, &encoder->modules[id], &encoder->module_table)) return;
    const Module *module = &encoder->profile->modules.at[id];
    StrId recorded = module->build_id ? module->build_id : module->seen_build_id;
    put_string(encoder, &encoder->module_table.bytes, module->path);
    put_text(encoder, &encoder->module_table.bytes,
             recorded ? profile_text(encoder->profile, recorded) : encoder->build_ids[id]);
}

void put_location(Encoder *encoder, Buf *out, Id id)
{
    if (!refer(out, &encoder->locations[id], &encoder->location_table)) return;
    const Location *location = &encoder->profile->locations.at[id];
    Buf *table = &encoder->location_table.bytes;
    put_function(encoder, table, location->function);
    put_module(encoder, table, location->module);
    /* The function's start repeats, where the address would not. */
    put_known(table, location->offset);
    put_known(table, location->address - (location->offset == UNKNOWN ? 0 : location->offset));
    put_string(encoder, table, location->file);
    put_varint(table, location->line);
    put_varint(table, location->kind);
    put_varint(table, location->inlined);
}

void put_event(Encoder *encoder, Buf *out, Id id)
{
    if (!refer(out, &encoder->events[id], &encoder->event_table)) return;
    const Event *event = &encoder->profile->events.at[id];
    Buf *table = &encoder->event_table.bytes;
    put_string(encoder, table, event->name);
    const uint64_t numbers[] = {
        event->format,           event->kind,      event->unit,
        event->decimals,         event->preferred, event->stated_samples + 1,
        event->stated_weight + 1};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) put_varint(table, numbers[i]);
}

void put_context(Encoder *encoder, Buf *out, Context context)
{
    Id number = record_intern(&encoder->context_index, encoder->contexts, sizeof context, context);
    put_varint(out, number);
    if (number < encoder->context_table.count) return;
    Buf *table = &encoder->context_table.bytes;
    encoder->context_table.count++;
    put_event(encoder, table, context.event);
    put_string(encoder, table, context.host);
    put_string(encoder, table, context.comm);
    const int32_t numbers[] = {context.pid, context.tid, context.cpu};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        put_varint(table, zigzag((uint64_t)(int64_t)numbers[i]));
}

void put_table(Buf *out, PackTable *table)
{
    put_varint(out, table->count);
    buf_add(out, buf_span(&table->bytes));
    buf_free(&table->bytes);
}

void encoder_finish(Encoder *encoder, Buf *out)
{
    put_varint(out, MAX(encoder->strings.spans.len, 1) - 1);
    for (StrId id = 1; id < encoder->strings.spans.len; id++) {
        put_varint(out, strings_span(&encoder->strings, id).len);
        buf_add(out, strings_span(&encoder->strings, id));
    }
    PackTable *tables[] = {&encoder->function_table, &encoder->module_table,
                           &encoder->location_table, &encoder->event_table,
                           &encoder->context_table};
    for (size_t i = 0; i < COUNT_OF(tables); i++) put_table(out, tables[i]);
    void *arrays[] = {encoder->functions, encoder->modules,   encoder->locations,
                      encoder->events,    encoder->build_ids, encoder->contexts.at};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    index_free(&encoder->context_index);
    strings_free(&encoder->strings);
}
