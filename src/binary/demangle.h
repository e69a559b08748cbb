/* C++ and Rust names made readable, through libiberty where the build has it. */
#ifndef TPROF_BINARY_DEMANGLE_H
#define TPROF_BINARY_DEMANGLE_H

#include "base/buf.h"

/* Sets `out`, and returns true, if `name` starts with _Z or _R and can be read. */
bool demangle(Span name, Buf *out);
/* The same without parameters, as perf prints names. */
bool demangle_briefly(Span name, Buf *out);

#endif
