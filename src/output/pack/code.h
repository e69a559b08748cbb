/* The parts of a pack that annotation needs: code from binaries, listings and line tables. */
#ifndef TPROF_OUTPUT_PACK_CODE_H
#define TPROF_OUTPUT_PACK_CODE_H

#include "output/export.h"
#include "output/pack/encoder.h"

enum { USE_CALLER = 1, USE_LEAF = 2 };

/* `uses` tells, per location, how the packed stacks use it. This must come before anything else
 * that refers to modules, as it finds their build-ids. */
void put_images(Encoder *encoder, Analysis *analysis, const uint8_t *uses, bool with_source,
                Buf *out);
void put_listings(Encoder *encoder, const ExportOptions *options, Buf *out);
void put_line_tables(Encoder *encoder, Analysis *analysis, const ExportOptions *options, Buf *out);

#endif
