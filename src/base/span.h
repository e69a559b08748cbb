/* Borrowed runs of bytes, and the scanning that every parser does on them. */
#ifndef TPROF_BASE_SPAN_H
#define TPROF_BASE_SPAN_H

#include "base/mem.h"

#include <string.h>

typedef struct {
    const char *at;
    size_t len;
} Span;

#define NO_SPAN ((Span){"", 0})
#define NOT_FOUND SIZE_MAX
/* The two arguments of printf's "%.*s". */
#define SPAN_ARG(span) (int)(span).len, (span).at

static inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
static inline bool is_hex(char c) { return is_digit(c) || (c >= 'a' && c <= 'f'); }
static inline bool is_word(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

static inline Span span_of(const char *text) { return text ? (Span){text, strlen(text)} : NO_SPAN; }
static inline Span span_between(const char *from, const char *to)
{
    return (Span){from, (size_t)(to - from)};
}
static inline const char *span_end(Span span) { return span.at + span.len; }
static inline Span span_head(Span span, size_t len) { return (Span){span.at, MIN(len, span.len)}; }
static inline Span span_from(Span span, size_t at)
{
    return span_between(span.at + MIN(at, span.len), span_end(span));
}
static inline char span_first(Span span) { return (char)(span.len ? span.at[0] : 0); }
static inline char span_last(Span span) { return (char)(span.len ? span.at[span.len - 1] : 0); }
static inline bool span_equal(Span a, Span b)
{
    return a.len == b.len && memcmp(a.at, b.at, a.len) == 0;
}
static inline bool span_is(Span span, const char *text) { return span_equal(span, span_of(text)); }
static inline bool span_starts(Span span, const char *text)
{
    return span_is(span_head(span, strlen(text)), text);
}

static inline bool span_ends(Span span, const char *text)
{
    return span.len >= strlen(text) && span_is(span_from(span, span.len - strlen(text)), text);
}

/* Removes `text` from the front, if it is there. */
static inline bool span_eat(Span *span, const char *text)
{
    if (!span_starts(*span, text)) return false;
    *span = span_from(*span, strlen(text));
    return true;
}

/* Removes `text` from the back, if it is there. */
static inline bool span_chop(Span *span, const char *text)
{
    if (!span_ends(*span, text)) return false;
    span->len -= strlen(text);
    return true;
}

size_t span_find(Span span, const char *text);
size_t span_find_last(Span span, const char *text);
static inline bool span_has(Span span, const char *text)
{
    return span_find(span, text) != NOT_FOUND;
}
/* Splits around the first `separator`. Without one, nothing is written. */
bool span_split(Span span, const char *separator, Span *before, Span *after);
/* Takes the text up to the next `separator`, or all that is left. */
Span span_field(Span *rest, const char *separator);

static inline size_t span_indent(Span span)
{
    size_t count = 0;
    while (count < span.len && is_blank(span.at[count])) count++;
    return count;
}

static inline Span span_trim_end(Span span)
{
    while (span.len && is_blank(span.at[span.len - 1])) span.len--;
    return span;
}

static inline Span span_trim(Span span)
{
    return span_trim_end(span_from(span, span_indent(span)));
}

/* These take the first or last blank-separated word off `rest`. */
static inline Span span_word(Span *rest)
{
    Span text = span_from(*rest, span_indent(*rest));
    size_t len = 0;
    while (len < text.len && !is_blank(text.at[len])) len++;
    *rest = span_from(text, len);
    return span_head(text, len);
}

static inline Span span_last_word(Span *rest)
{
    Span text = span_trim_end(*rest);
    size_t start = text.len;
    while (start && !is_blank(text.at[start - 1])) start--;
    *rest = span_trim_end(span_head(text, start));
    return span_from(text, start);
}

static inline Span span_peek_word(Span span) { return span_word(&span); }
Span span_base_name(Span path);
/* Whether the span is not empty and holds only bytes of `set`. */
bool span_only(Span span, const char *set);
/* Whether the span starts like `shape`, in which '9' stands for any digit. */
bool span_shaped(Span span, const char *shape);

/* The parsers accept only a whole span, and refuse a value that does not fit. */
bool span_to_u64(Span span, uint64_t *value);
bool span_to_i32(Span span, int32_t *value);
bool span_to_hex(Span span, uint64_t *value);
/* Decimal, or hexadecimal after "0x". */
bool span_to_number(Span span, uint64_t *value);
/* A fraction after a point or comma, times 10^decimals; further digits are dropped. */
bool span_to_fixed(Span span, unsigned decimals, uint64_t *value);
/* A fraction after a point or comma, with an optional exponent. */
bool span_to_double(Span span, double *value);

/* strcmp that sorts NULL last. */
int compare_text(const char *a, const char *b);

#endif
