/* PCRE2 as tprof uses it: unanchored, smart case, and with a bound on runaway patterns. */
#ifndef TPROF_BASE_REGEX_H
#define TPROF_BASE_REGEX_H

#include "base/buf.h"
#include "base/error.h"

typedef struct Regex Regex;

/* NULL, with a usage error, for a bad pattern. */
Regex *regex_compile(const char *pattern, Error *error);
/* After a match that ran into the limit, this answers false at once, and regex_ok() fails. */
bool regex_matches(Regex *regex, Span subject);
bool regex_ok(const Regex *regex, Error *error);
void regex_free(Regex *regex);

/* Adds a pattern that matches exactly `text`, in its own case. */
void regex_add_exact(Buf *out, Span text);
/* Adds the text that such a pattern stands for. False if the pattern is of another kind. */
bool regex_exact_text(Buf *out, const char *pattern);

#endif
