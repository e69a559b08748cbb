#include "binary/demangle.h"

#include "config.h"

#include <stdlib.h>

#ifdef HAVE_LIBIBERTY
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/* A short name can stand for an exponentially long one, so the output is bounded by a jump. */
#include <setjmp.h>

enum { LONGEST_MANGLED = 1024, LONGEST_READABLE = 1 << 16 };

typedef struct {
    Buf *out;
    jmp_buf too_long;
} Sink;

static void collect(const char *text, size_t len, void *data)
{
    Sink *sink = data;
    if (sink->out->len + len > LONGEST_READABLE) longjmp(sink->too_long, 1);
    buf_add(sink->out, (Span){text, len});
}

static bool run_demanglers(const char *mangled, int options, Buf *out)
{
    Sink sink = {.out = out};
    if (setjmp(sink.too_long)) return false;
    buf_clear(out);
    /* Rust's older names are valid C++ names too. */
    if (rust_demangle_callback(mangled, options, collect, &sink)) return true;
    buf_clear(out);
    return cplus_demangle_v3_callback(mangled, options, collect, &sink);
}

static bool demangle_with(Span name, int options, Buf *out)
{
    if (!span_starts(name, "_Z") && !span_starts(name, "_R")) return false;
    Span bare = span_head(name, span_find(name, "@"));
    char mangled[LONGEST_MANGLED + 1];
    if (bare.len > LONGEST_MANGLED) return false;
    memcpy(mangled, bare.at, bare.len);
    mangled[bare.len] = '\0';
    if (!run_demanglers(mangled, options, out)) return false;
    buf_add(out, span_from(name, bare.len));
    return true;
}

bool demangle(Span name, Buf *out) { return demangle_with(name, DMGL_PARAMS | DMGL_ANSI, out); }

bool demangle_briefly(Span name, Buf *out) { return demangle_with(name, DMGL_NO_OPTS, out); }
#else
bool demangle(Span name, Buf *out)
{
    (void)name;
    (void)out;
    return false;
}

bool demangle_briefly(Span name, Buf *out) { return demangle(name, out); }
#endif
