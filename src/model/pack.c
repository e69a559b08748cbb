#include "model/pack.h"

#include "base/threads.h"
#include "base/vec.h"
#include "config.h"

#include <inttypes.h>

#if defined(HAVE_ZSTD) && defined(HAVE_ZLIB)
#include <zlib.h>
#include <zstd.h>

/* The body is cut into pieces, so that they can be unpacked side by side. */
enum { LEVEL = 9, PIECE_BYTES = 4 << 20 };

static uint32_t checksum(Span bytes)
{
    return (uint32_t)crc32_z(0, (const uint8_t *)bytes.at, bytes.len);
}

bool pack_seal(Span body, Buf *out, Error *error)
{
    Buf packed = {0};
    size_t size = 0;
    for (size_t at = 0; at < body.len && !ZSTD_isError(size); at += PIECE_BYTES) {
        Span piece = span_head(span_from(body, at), PIECE_BYTES);
        size_t room = ZSTD_compressBound(piece.len);
        size = ZSTD_compress(buf_room(&packed, room), room, piece.at, piece.len, LEVEL);
        buf_grew(&packed, ZSTD_isError(size) ? 0 : size);
    }
    buf_set(out, span_of(PACK_MAGIC));
    put_fixed(out, PACK_VERSION, 4);
    put_fixed(out, body.len, 8);
    put_fixed(out, packed.len, 8);
    put_fixed(out, checksum(buf_span(&packed)), 4);
    put_fixed(out, checksum(buf_span(out)), 4);
    buf_add(out, buf_span(&packed));
    buf_free(&packed);
    return !ZSTD_isError(size) ||
           fail(error, STATUS_INPUT, "cannot compress: %s", ZSTD_getErrorName(size));
}

/* The version is looked at first, as a later one may lay the rest out otherwise. */
bool pack_read_header(Span bytes, PackHeader *header, Error *error)
{
    Cursor cursor = {bytes, false};
    if (!span_eat(&cursor.rest, PACK_MAGIC))
        return fail(error, STATUS_INPUT, "not a pack, or a damaged one: its magic is wrong");
    uint32_t version = take_u32(&cursor);
    if (version > PACK_VERSION)
        return fail(error, STATUS_INPUT,
                    "the pack has format version %" PRIu32
                    ", from a newer tprof; this one reads up to version %d",
                    version, PACK_VERSION);
    header->body_size = take_u64(&cursor);
    header->packed_size = take_u64(&cursor);
    header->checksum = take_u32(&cursor);
    uint32_t own = take_u32(&cursor);
    if (cursor.failed) return fail(error, STATUS_INPUT, "the pack is cut short");
    return (version && own == checksum(span_head(bytes, PACK_HEADER_SIZE - 4))) ||
           fail(error, STATUS_INPUT, "the pack is damaged: its header's checksum is wrong");
}

typedef struct {
    Span packed;
    char *place;
    size_t size;
    bool unpacked;
} Piece;

typedef VEC(Piece) Pieces;

/* False unless the zstd frames state sizes that add up to the body's. */
static bool find_pieces(Span packed, uint64_t body_size, Pieces *pieces)
{
    while (packed.len) {
        size_t length = ZSTD_findFrameCompressedSize(packed.at, packed.len);
        unsigned long long size = ZSTD_getFrameContentSize(packed.at, packed.len);
        if (ZSTD_isError(length) || !size || size > body_size) return false;
        vec_push(*pieces, (Piece){.packed = span_head(packed, length), .size = (size_t)size});
        packed = span_from(packed, length);
        body_size -= size;
    }
    return !body_size;
}

static void unpack_piece(void *pieces, size_t index)
{
    Piece *piece = (Piece *)pieces + index;
    piece->unpacked = ZSTD_decompress(piece->place, piece->size, piece->packed.at,
                                      piece->packed.len) == piece->size;
}

bool pack_unseal(const PackHeader *header, Span packed, size_t jobs, char *body, Error *error)
{
    if (checksum(packed) != header->checksum)
        return fail(error, STATUS_INPUT, "the pack is damaged: its checksum is wrong");
    Pieces pieces = {0};
    bool sound = find_pieces(packed, header->body_size, &pieces);
    for (size_t i = 0; sound && i < pieces.len; body += pieces.at[i++].size)
        pieces.at[i].place = body;
    if (sound) share_work(pieces.len, jobs, unpack_piece, pieces.at);
    vec_each (piece, pieces) sound &= piece->unpacked;
    vec_free(pieces);

    return sound || fail(error, STATUS_INPUT, "the pack is damaged: it does not unpack");
}
#else
static bool refuse(Error *error)
{
    return fail(
        error, STATUS_INPUT,
        "this tprof cannot handle packs: install libzstd-dev and zlib1g-dev, and build it again");
}

bool pack_seal(Span body, Buf *out, Error *error) { return (void)body, (void)out, refuse(error); }
bool pack_read_header(Span bytes, PackHeader *header, Error *error)
{
    return (void)bytes, (void)header, refuse(error);
}
bool pack_unseal(const PackHeader *header, Span packed, size_t jobs, char *body, Error *error)
{
    return (void)header, (void)packed, (void)jobs, (void)body, refuse(error);
}
#endif
