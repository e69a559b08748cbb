/* Undoes, one line at a time, what mail, web pages, terminals and logs do to text. */
#ifndef TPROF_READ_TEXT_CLEANUP_H
#define TPROF_READ_TEXT_CLEANUP_H

#include "base/buf.h"

/* Puts the clean line into `out`. Returns one bit per Repair that it needed. */
uint32_t cleanup_line(Span raw, Buf *out);

#endif
