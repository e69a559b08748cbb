/* Numbers what a pack refers to, in order of first use, so that it holds nothing else. */
#ifndef TPROF_OUTPUT_PACK_ENCODER_H
#define TPROF_OUTPUT_PACK_ENCODER_H

#include "model/pack.h"
#include "model/profile.h"

typedef struct {
    Buf bytes;
    uint64_t count;
} PackTable;

typedef struct {
    const Profile *profile;
    Strings strings;
    Id *functions, *modules, *locations, *events; /* per id in the profile: its number plus one */
    const char **build_ids;                       /* per module, where its binary revealed one */
    PackTable function_table, module_table, location_table, event_table, context_table;
    VEC(Context) contexts;
    HashIndex context_index;
} Encoder;

void encoder_init(Encoder *encoder, const Profile *profile);
/* NULL is "no string". */
void put_text(Encoder *encoder, Buf *out, const char *text);
void put_string(Encoder *encoder, Buf *out, StrId id);
/* A number that may be UNKNOWN. */
static inline void put_known(Buf *out, uint64_t value) { put_varint(out, value + 1); }
void put_real(Buf *out, double value);
void put_function(Encoder *encoder, Buf *out, Id id);
void put_module(Encoder *encoder, Buf *out, Id id);
void put_location(Encoder *encoder, Buf *out, Id id);
void put_event(Encoder *encoder, Buf *out, Id id);
void put_context(Encoder *encoder, Buf *out, Context context);
/* Adds the table's count and bytes, and frees it. */
void put_table(Buf *out, PackTable *table);
/* Adds the strings and the tables that were filled, and frees the encoder. */
void encoder_finish(Encoder *encoder, Buf *out);

#endif
