/* The names that an ELF file gives to addresses. They borrow from the file. */
#ifndef TPROF_BINARY_ELF_SYMBOLS_H
#define TPROF_BINARY_ELF_SYMBOLS_H

#include "binary/elf_file.h"
#include "binary/symbols.h"

/* Adds the functions and data of .symtab and .dynsym. */
void elf_add_symbols(const ElfFile *file, Symbols *symbols);
/* Adds the places that the loader fills in with a named address: slots of the GOT or, in a
 * relocatable file, operands of instructions. */
void elf_add_slots(const ElfFile *file, Symbols *slots);
/* Adds "name@plt" for each entry of the procedure linkage tables. */
void elf_add_plt(const ElfFile *file, const Symbols *slots, Symbols *symbols);

#endif
