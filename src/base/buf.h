/* A growable byte string, always terminated. A zeroed Buf is empty. */
#ifndef TPROF_BASE_BUF_H
#define TPROF_BASE_BUF_H

#include "base/span.h"

#include <stdarg.h>

typedef struct {
    char *at;
    size_t len, cap;
} Buf;

/* Makes room for `extra` more bytes and returns where they go; buf_grew() counts them in. */
NEVER_NULL char *buf_room(Buf *buf, size_t extra);
void buf_grew(Buf *buf, size_t count);
void buf_add(Buf *buf, Span span);
void buf_text(Buf *buf, const char *text);
void buf_char(Buf *buf, char c);
void buf_repeat(Buf *buf, const char *text, size_t count);
PRINTF_LIKE(2) void buf_printf(Buf *buf, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buf_vprintf(Buf *buf, const char *format, va_list args);
void buf_hex(Buf *buf, const void *bytes, size_t count);
/* Adds `separator` unless the buffer is empty. */
void buf_separate(Buf *buf, const char *separator);
void buf_truncate(Buf *buf, size_t len);
void buf_free(Buf *buf);

static inline void buf_clear(Buf *buf) { buf_truncate(buf, 0); }
static inline const char *buf_str(const Buf *buf) { return buf->at ? buf->at : ""; }
static inline Span buf_span(const Buf *buf) { return (Span){buf_str(buf), buf->len}; }

/* Replaces the content. `span` must not point into the buffer. */
static inline void buf_set(Buf *buf, Span span)
{
    buf_clear(buf);
    buf_add(buf, span);
}

#endif
