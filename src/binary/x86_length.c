#include "binary/x86_length.h"

enum { LONGEST = 15, MAP_0F = 1, MAP_0F38, MAP_0F3A };

/* The ModRM byte with its SIB byte and displacement. */
static size_t operand_length(const uint8_t *modrm)
{
    unsigned mode = modrm[0] >> 6;
    unsigned base = modrm[0] & 7;
    if (mode == 3) return 1;
    bool indexed = base == 4;
    if (indexed) base = modrm[1] & 7;
    return 1 + (size_t)indexed + (mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0);
}

static size_t opcode_length(const uint8_t *opcode, unsigned map)
{
    if (map == MAP_0F && *opcode == 0x77) return 1;
    bool immediate = map == MAP_0F3A ||
                     (map == MAP_0F && ((*opcode >= 0x70 && *opcode <= 0x73) || *opcode == 0xc2 ||
                                        (*opcode >= 0xc4 && *opcode <= 0xc6)));
    return 1 + operand_length(opcode + 1) + immediate;
}

X86Shape x86_shape(Span code)
{
    uint8_t bytes[2 * LONGEST] = {0};
    memcpy(bytes, code.at, MIN(code.len, LONGEST));
    size_t at = 0;
    while (bytes[at] && strchr("\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3", bytes[at])) at++;
    bool repeats = memchr(bytes, 0xf3, at);
    at += (bytes[at] & 0xf0) == 0x40;
    const uint8_t *lead = bytes + at;
    X86Shape shape = {.vector = *lead == 0xc5 || *lead == 0xc4 || *lead == 0x62};
    shape.untracked =
        bytes[0] == 0x3e && *lead == 0xff && ((lead[1] >> 3 & 7) == 2 || (lead[1] >> 3 & 7) == 4);
    if (*lead == 0xc5) shape.length = at + 2 + opcode_length(lead + 2, MAP_0F);
    else if (*lead == 0xc4) shape.length = at + 3 + opcode_length(lead + 3, lead[1] & 0x1f);
    else if (*lead == 0x62) shape.length = at + 4 + opcode_length(lead + 4, lead[1] & 7);
    else if (*lead == 0x0f && (lead[1] == 0x38 || lead[1] == 0x3a))
        shape.length = at + 2 + opcode_length(lead + 2, lead[1] == 0x38 ? MAP_0F38 : MAP_0F3A);
    else if (*lead == 0x0f) shape.length = at + 1 + opcode_length(lead + 1, MAP_0F);
    /* incssp and rdpid */
    shape.misread =
        repeats && *lead == 0x0f &&
        ((lead[1] == 0xae && lead[2] >> 3 == 0x1d) || (lead[1] == 0xc7 && lead[2] >> 3 == 0x1f));
    if (shape.length > code.len) shape.length = 0;
    return shape;
}
