/* The keys that samples are grouped and filtered by, and their values. */
#ifndef TPROF_QUERY_KEYS_H
#define TPROF_QUERY_KEYS_H

#include "base/buf.h"
#include "query/index.h"

typedef enum {
    KEY_SYMBOL,
    KEY_DSO,
    KEY_COMM,
    KEY_PID,
    KEY_TID,
    KEY_CPU,
    KEY_HOST,
    KEY_FIELD,
    KEY_KINDS
} KeyKind;

typedef struct {
    KeyKind kind;
    Span name; /* as it is written: "comm", "field:reason" */
} Key;

enum { MAX_KEYS = 8 };

typedef struct {
    Key keys[MAX_KEYS];
    size_t count;
} Grouping;

#define DEFAULT_GROUPING "symbol,dso"

bool key_parse(Span name, Key *key, Error *error);
/* From "comm,symbol". The keys borrow from `text`. */
bool grouping_parse(const char *text, Grouping *grouping, Error *error);
bool grouping_has(const Grouping *grouping, KeyKind kind);
static inline bool key_is_of_function(Key key) { return key.kind <= KEY_DSO; }
static inline Span key_field(Key key) { return span_from(key.name, strlen("field:")); }

/* A pid, tid or CPU; NO_NUMBER for other keys too. */
int32_t key_number(Key key, const Context *context);
/* The value for a function or a sample, whichever the key is of. It may borrow from `scratch`.
 * False where the capture doesn't give it. */
bool key_text(ProfileIndex *index, Key key, Id function, const Sample *sample, Buf *scratch,
              Span *text);
/* Adds a payload with the addresses in its fields named. */
void add_named_payload(ProfileIndex *index, Span payload, Buf *out);

#endif
