#include "binary/binary.h"

#include "binary/demangle.h"
#include "binary/elf_symbols.h"

enum { PAGE_MASK = 0xfff };

const Symbols *binary_symbols(Binary *binary)
{
    if (binary->symbols_read) return &binary->symbols;
    binary->symbols_read = true;
    if (binary->debug) elf_add_symbols(binary->debug, &binary->symbols);
    elf_add_symbols(binary->code, &binary->symbols);
    elf_add_slots(binary->code, &binary->slots);
    elf_add_plt(binary->code, &binary->slots, &binary->symbols);
    symbols_finish(&binary->symbols);
    return &binary->symbols;
}

DebugInfo *binary_debug_info(Binary *binary)
{
    if (!binary->info_read)
        binary->info =
            debug_info_open(binary->debug ? binary->debug : binary->code, &binary->no_info);
    binary->info_read = true;
    return binary->info;
}

/* Without a version, or the hash that old versions of perf leave on Rust names. */
static Span bare_name(Span name)
{
    size_t hash = span_find_last(name, "::h");
    if (hash != NOT_FOUND && name.len - hash == strlen("::h") + 16) name.len = hash;
    return span_ends(name, "@plt") ? name : span_head(name, span_find(name, "@"));
}

bool symbol_has_name(const Symbol *symbol, Span name)
{
    Span own = bare_name(span_of(symbol->name));
    Buf readable = {0};
    name = bare_name(name);
    bool same = span_equal(own, name) ||
                (demangle_briefly(own, &readable) && span_equal(buf_span(&readable), name)) ||
                (demangle(own, &readable) && span_equal(buf_span(&readable), name));
    buf_free(&readable);
    return same;
}

/* The longest identifier of the name outside brackets, which its mangled form must hold too. */
static Span telling_part(Span name)
{
    Span best = NO_SPAN;
    name = bare_name(name);
    name = span_head(name, MIN(span_find(name, "operator"), span_find(name, "@")));
    for (size_t at = 0; at < name.len && !strchr("<({[", name.at[at]); at++) {
        size_t start = at;
        while (at < name.len && is_word(name.at[at])) at++;
        /* A return type or "thunk to" ends with a blank; "std" has its own abbreviations. */
        if (at < name.len && name.at[at] == ' ') best = NO_SPAN;
        else if (at - start > best.len) best = (Span){name.at + start, at - start};
        if (at < name.len && strchr("<({[", name.at[at])) break;
    }
    return span_has(name, "std::") || (span_has(name, "<") && span_has(name, " ")) ? NO_SPAN : best;
}

/* 2 where the address is the symbol's in the file, 1 where only its place in a page agrees. */
static int agreement(const Binary *binary, const Symbol *symbol, uint64_t address, bool is_start)
{
    uint64_t reach = is_start ? 1 : symbol->size;
    if (address - symbol->start < reach ||
        address - elf_file_offset(binary->code, symbol->start) < reach)
        return 2;
    return ((address - symbol->start) & PAGE_MASK) < reach;
}

const Symbol *binary_function(Binary *binary, Span name, uint64_t address, bool is_start)
{
    const Symbols *symbols = binary_symbols(binary);
    const Symbol *there = symbols_at(symbols, elf_file_address(binary->code, address));
    if (there && symbol_has_name(there, name)) return there;
    Span part = telling_part(name);
    /* The best agreement first, as that needs the fewest names demangled. */
    for (int wanted = address == UINT64_MAX ? 0 : 2; wanted >= 0; wanted--) {
        vec_each (symbol, symbols->list) {
            if (!symbol->is_code ||
                (wanted && agreement(binary, symbol, address, is_start) != wanted))
                continue;
            if (memmem(symbol->name, strlen(symbol->name), part.at, part.len) &&
                symbol_has_name(symbol, name))
                return symbol;
        }
    }
    return NULL;
}

void binary_close(Binary *binary)
{
    debug_info_close(binary->info);
    symbols_free(&binary->symbols);
    symbols_free(&binary->slots);
    elf_file_close(binary->debug);
    elf_file_close(binary->code);
}
