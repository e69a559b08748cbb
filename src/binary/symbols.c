#include "binary/symbols.h"

#include "base/files.h"
#include "base/sort.h"

enum { LARGEST_TABLE = 1 << 30, LAST_SYMBOL_SIZE = 4096, MAX_OVERLAPS = 16 };

void symbols_add(Symbols *symbols, Symbol symbol)
{
    symbol.order = (uint32_t)symbols->list.len;
    vec_push(symbols->list, symbol);
}

/* perf's choice among aliases: sized, strong, global, with few underscores, long, and first. */
static int compare_aliases(const void *first, const void *second)
{
    const Symbol *a = first;
    const Symbol *b = second;
    /* Most are one symbol, from both of a file's tables. */
    if (a->size == b->size && a->binding == b->binding && !strcmp(a->name, b->name)) return 0;
    int order = COMPARE(a->size != 0, b->size != 0);
    if (!order) order = COMPARE(a->binding, b->binding);
    if (!order) order = COMPARE(strspn(b->name, "_"), strspn(a->name, "_"));
    if (!order) order = COMPARE(strlen(a->name), strlen(b->name));
    return order ? order : COMPARE(b->order, a->order);
}

static void fill_sizes(Symbols *symbols)
{
    Symbol *list = symbols->list.at;
    uint64_t reach = LAST_SYMBOL_SIZE;
    for (size_t i = symbols->list.len; i-- > 0;) {
        if (i + 1 < symbols->list.len)
            reach = list[i + 1].start == list[i].start ? list[i + 1].size
                                                       : list[i + 1].start - list[i].start;
        if (!list[i].size) list[i].size = reach;
    }
}

void symbols_finish(Symbols *symbols)
{
    vec_sort_by_key(symbols->list);
    for (size_t first = 0, end = 0; first < symbols->list.len; first = end) {
        while (end < symbols->list.len &&
               symbols->list.at[end].start == symbols->list.at[first].start)
            end++;
        if (end - first > 1)
            qsort(symbols->list.at + first, end - first, sizeof(Symbol), compare_aliases);
    }
    fill_sizes(symbols);
}

const Symbol *symbols_at(const Symbols *symbols, uint64_t address)
{
    size_t rank = vec_rank(symbols->list, address);
    for (size_t back = 1; back <= MIN(rank, MAX_OVERLAPS); back++) {
        const Symbol *symbol = &symbols->list.at[rank - back];
        if (address - symbol->start < symbol->size) return symbol;
    }
    return NULL;
}

const Symbol *symbols_named(const Symbols *symbols, const char *name)
{
    vec_each (symbol, symbols->list)
        if (strcmp(symbol->name, name) == 0) return symbol;
    return NULL;
}

void symbols_free(Symbols *symbols)
{
    vec_free(symbols->list);
    arena_free(&symbols->names);
}

static bool parse_hex(Span word, uint64_t *value)
{
    span_eat(&word, "0x");
    return span_to_hex(word, value);
}

bool symbols_read_jit_map(Symbols *symbols, const char *path)
{
    Buf content = {0};
    bool found = read_regular(path, LARGEST_TABLE, &content);
    for (Span rest = buf_span(&content); found && rest.len;) {
        Span line = span_field(&rest, "\n");
        Symbol symbol = {.is_code = true};
        if (!parse_hex(span_word(&line), &symbol.start) ||
            !parse_hex(span_word(&line), &symbol.size) || !span_trim(line).len)
            continue;
        symbol.name = arena_copy(&symbols->names, span_trim(line));
        symbols_add(symbols, symbol);
    }
    buf_free(&content);
    /* The sort is stable: where code was compiled twice to one place, the later entry holds. */
    vec_sort_by_key(symbols->list);
    return symbols->list.len > 0;
}

bool symbols_read_kallsyms(Symbols *symbols, const char *path)
{
    Buf content = {0};
    bool found = read_regular(path, LARGEST_TABLE, &content);
    for (Span rest = buf_span(&content); found && rest.len;) {
        Span line = span_field(&rest, "\n");
        Symbol symbol = {.is_code = true};
        if (!parse_hex(span_word(&line), &symbol.start) || !symbol.start) continue;
        Span type = span_word(&line);
        if (!span_only(type, "tTwW") || span_first(span_trim(line)) == '$') continue;
        symbol.name = arena_copy(&symbols->names, span_word(&line));
        symbols_add(symbols, symbol);
    }
    buf_free(&content);
    /* Of the kernel's aliases, perf prints the last. */
    vec_sort_by_key(symbols->list);
    fill_sizes(symbols);
    return symbols->list.len > 0;
}
