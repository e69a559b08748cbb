#include "read/script/patterns.h"

#include "base/hash.h"
#include "read/names.h"

/* A chain's line starts with a tab and an address in 16 columns. */
enum { ADDRESS_END = 17, LONGEST_HEX = 16 };

/* All that the numbers decide, beyond their own values, is part of the pattern. */
typedef enum { TRAIT_HEADER = 1, TRAIT_SECOND_NUMBER = 2, TRAIT_KERNEL = 4 } Trait;

static uint64_t pattern_of(Span before, Span after, unsigned traits)
{
    uint64_t hash =
        hash_pair(hash_bytes(before.at, before.len) + traits, hash_bytes(after.at, after.len));
    return MAX(hash, 1);
}

/* "TASK TIME: [PERIOD] EVENT:" */
static bool find_header(Span line, PatternLine *found)
{
    Span task = line;
    Span event = span_last_word(&task);
    Span word = span_last_word(&task);
    uint64_t *period = &found->numbers[HEADER_PERIOD];
    *period = UNKNOWN;
    bool has_period = span_last(word) != ':' && span_to_u64(word, period);
    if (has_period) word = span_last_word(&task);
    if (!parse_script_time(word, &found->numbers[HEADER_TIME])) return false;
    found->pattern = pattern_of(task, span_between(event.at, span_end(line)),
                                TRAIT_HEADER | (has_period ? TRAIT_SECOND_NUMBER : 0));
    return true;
}

/* "\tADDRESS SYMBOL[+0xOFFSET] (DSO)", where the offset and the DSO may be missing. */
static bool find_frame(Span line, PatternLine *found, Span *symbol)
{
    if (line.len <= ADDRESS_END || line.at[ADDRESS_END] != ' ') return false;
    Span address = {line.at + 1, LONGEST_HEX};
    if (!span_to_hex(span_from(address, span_indent(address)), &found->numbers[FRAME_ADDRESS]))
        return false;
    Span rest = span_from(line, ADDRESS_END);
    const char *open = span_last(rest) == ')' ? memrchr(rest.at, '(', rest.len) : NULL;
    *symbol = span_between(rest.at, open ? open - 1 : span_end(rest));
    Span dso = span_from(rest, symbol->len);

    Span name = *symbol;
    while (symbol->len - name.len < LONGEST_HEX && is_hex(span_last(name))) name.len--;
    Span digits = span_from(*symbol, name.len);
    found->numbers[FRAME_OFFSET] = UNKNOWN;
    bool has_offset = span_chop(&name, "+0x") && span_to_hex(digits, &found->numbers[FRAME_OFFSET]);
    if (has_offset) *symbol = name;
    found->pattern =
        pattern_of(*symbol, dso,
                   (has_offset ? TRAIT_SECOND_NUMBER : 0) |
                       (is_kernel_address(found->numbers[FRAME_ADDRESS]) ? TRAIT_KERNEL : 0));
    return true;
}

bool script_find_pattern(Span line, PatternLine *found)
{
    Span symbol;
    found->kind = span_first(line) == '\t' ? PATTERN_FRAME : PATTERN_HEADER;
    return found->kind == PATTERN_FRAME
               ? find_frame(line, found, &symbol)
               : span_last(span_trim_end(line)) == ':' && find_header(line, found);
}

bool pattern_of_header(Span line, const ScriptHeader *header, uint64_t *pattern)
{
    PatternLine found;
    if (!find_header(line, &found)) return false;
    *pattern = found.pattern;
    return found.numbers[HEADER_TIME] == header->time &&
           found.numbers[HEADER_PERIOD] == header->period;
}

bool pattern_of_frame(Span line, const ScriptFrame *frame, uint64_t *pattern)
{
    PatternLine found;
    Span symbol;
    /* A frame without a symbol is named after its address. */
    if (span_first(line) != '\t' || !frame->symbol.len || !find_frame(line, &found, &symbol))
        return false;
    *pattern = found.pattern;
    return span_end(symbol) == span_end(frame->symbol) &&
           found.numbers[FRAME_OFFSET] == frame->offset;
}
