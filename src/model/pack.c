#include "model/pack.h"

#include "config.h"

#include <inttypes.h>

#if defined(HAVE_ZSTD) && defined(HAVE_ZLIB)
#include <zlib.h>
#include <zstd.h>

enum { LEVEL = 9 };

static uint32_t checksum(Span bytes)
{
    return (uint32_t)crc32_z(0, (const uint8_t *)bytes.at, bytes.len);
}

bool pack_seal(Span body, Buf *out, Error *error)
{
    Buf packed = {0};
    size_t room = ZSTD_compressBound(body.len);
    size_t size = ZSTD_compress(buf_room(&packed, room), room, body.at, body.len, LEVEL);
    buf_grew(&packed, ZSTD_isError(size) ? 0 : size);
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

bool pack_unseal(const PackHeader *header, Span packed, Buf *body, Error *error)
{
    if (checksum(packed) != header->checksum)
        return fail(error, STATUS_INPUT, "the pack is damaged: its checksum is wrong");
    bool sized = ZSTD_getFrameContentSize(packed.at, packed.len) == header->body_size;
    if (!sized ||
        ZSTD_decompress(buf_room(body, (size_t)header->body_size), (size_t)header->body_size,
                        packed.at, packed.len) != header->body_size)
        return fail(error, STATUS_INPUT, "the pack is damaged: it does not unpack");
    buf_grew(body, (size_t)header->body_size);
    return true;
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
bool pack_unseal(const PackHeader *header, Span packed, Buf *body, Error *error)
{
    return (void)header, (void)packed, (void)body, refuse(error);
}
#endif
