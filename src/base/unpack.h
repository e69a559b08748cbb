/* Streaming decompression of gzip, zstd and xz behind one interface. */
#ifndef TPROF_BASE_UNPACK_H
#define TPROF_BASE_UNPACK_H

#include "base/buf.h"
#include "base/error.h"

typedef enum { PACKING_NONE, PACKING_GZIP, PACKING_ZSTD, PACKING_XZ } Packing;
typedef struct Unpacker Unpacker;

enum { PACKING_MAGIC_SIZE = 6 };

Packing packing_of(Span head);
const char *packing_name(Packing packing);

/* NULL, with the package to install, where this build lacks the library. */
Unpacker *unpacker_new(Packing packing, Error *error);
/* Consumes from `input` and adds at most `room` bytes to `out`. False if the data is damaged. */
bool unpacker_run(Unpacker *unpacker, Span *input, Buf *out, size_t room);
/* Whether the input so far ends where a stream does. */
bool unpacker_is_complete(const Unpacker *unpacker);
void unpacker_free(Unpacker *unpacker);

/* Unpacks one whole stream of at most `limit` bytes. */
bool unpack_all(Packing packing, Span input, size_t limit, Buf *out, Error *error);

#endif
