#include "binary/unwind.h"

#include "base/intern.h"
#include "config.h"

#ifdef HAVE_LIBDW
#include <dwarf.h>
#include <elfutils/libdw.h>

typedef struct {
    uint64_t address;
    Dwarf_Frame *frame;
} KnownFrame;

typedef struct FrameRules {
    Dwarf_CFI *cfi;
    VEC(KnownFrame) frames;
    HashIndex index;
} FrameRules;

enum { MAX_OPERANDS = 16 };

typedef struct {
    const Registers *registers;
    const StackCopy *stack;
    uint64_t cfa;
    uint64_t operands[MAX_OPERANDS];
    size_t count;
} Machine;

bool unwind_is_available(void) { return true; }

static Dwarf_Frame *frame_at(Binary *binary, uint64_t address)
{
    if (!binary->rules) {
        binary->rules = mem_zeroed(1, sizeof *binary->rules);
        binary->rules->cfi = dwarf_getcfi_elf(binary->code->elf);
    }
    FrameRules *rules = binary->rules;
    size_t known = rules->frames.len;
    Id id =
        record_intern(&rules->index, rules->frames, sizeof address, (KnownFrame){address, NULL});
    Dwarf_Frame **frame = &rules->frames.at[id].frame;
    if (id == known && dwarf_cfi_addrframe(rules->cfi, address, frame) != 0 &&
        binary_debug_info(binary))
        dwarf_cfi_addrframe(dwarf_getcfi(debug_info_handle(binary->info)), address, frame);
    return *frame;
}

static bool load(const StackCopy *stack, uint64_t address, uint64_t *value)
{
    Span bytes = span_from(stack->bytes, address - stack->address);
    if (bytes.len >= sizeof *value) memcpy(value, bytes.at, sizeof *value);
    return bytes.len >= sizeof *value;
}

static bool push(Machine *machine, uint64_t value)
{
    if (machine->count == MAX_OPERANDS) return false;
    machine->operands[machine->count++] = value;
    return true;
}

static bool push_register(Machine *machine, uint64_t number, uint64_t offset)
{
    return number < UNWOUND_REGISTERS && machine->registers->known >> number & 1 &&
           push(machine, machine->registers->values[number] + offset);
}

static bool combine(Machine *machine, uint8_t operation)
{
    if (machine->count < 2) return false;
    uint64_t b = machine->operands[--machine->count];
    uint64_t a = machine->operands[--machine->count];
    switch (operation) {
    case DW_OP_plus: return push(machine, a + b);
    case DW_OP_minus: return push(machine, a - b);
    case DW_OP_mul: return push(machine, a * b);
    case DW_OP_and: return push(machine, a & b);
    case DW_OP_shl: return push(machine, a << (b & 63));
    case DW_OP_ge: return push(machine, (int64_t)a >= (int64_t)b);
    default: return false;
    }
}

/* The operations that compilers, linkers and glibc's signal frames use. */
static bool execute(Machine *machine, const Dwarf_Op *op)
{
    uint64_t *top = machine->count ? &machine->operands[machine->count - 1] : NULL;
    if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
        return push(machine, op->atom - DW_OP_lit0);
    if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts) return push(machine, op->number);
    if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
        return push_register(machine, op->atom - DW_OP_breg0, op->number);
    switch (op->atom) {
    case DW_OP_bregx: return push_register(machine, op->number, op->number2);
    case DW_OP_regx: return push_register(machine, op->number, 0);
    case DW_OP_call_frame_cfa: return push(machine, machine->cfa);
    case DW_OP_plus_uconst: return push(machine, op->number) && combine(machine, DW_OP_plus);
    case DW_OP_deref: return top && load(machine->stack, *top, top);
    case DW_OP_stack_value: return true;
    default: return combine(machine, op->atom);
    }
}

static bool evaluate(Machine *machine, const Dwarf_Op *ops, size_t count, uint64_t *value)
{
    machine->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!execute(machine, &ops[i])) return false;
    if (machine->count) *value = machine->operands[machine->count - 1];
    return machine->count > 0;
}

static bool recover(Machine *machine, Dwarf_Frame *frame, int number, bool is_return,
                    uint64_t *value)
{
    Dwarf_Op room[3];
    Dwarf_Op *ops = NULL;
    size_t count = 0;
    if (dwarf_frame_register(frame, number, room, &ops, &count) != 0) return false;
    /* libdw's defaults call some preserved registers undefined; only a return address really is. */
    if (!count) {
        *value = machine->registers->values[number];
        return (!ops || !is_return) && machine->registers->known >> number & 1;
    }
    bool direct = ops[count - 1].atom == DW_OP_stack_value || ops[count - 1].atom == DW_OP_regx;
    return evaluate(machine, ops, count, value) && (direct || load(machine->stack, *value, value));
}

bool unwind_step(Binary *binary, uint64_t address, const StackCopy *stack, Registers *registers)
{
    enum { X86_SP = 7, X86_REGISTERS = 17, ARM_SP = 31, ARM_ADDRESS_BITS = 48 };
    Dwarf_Frame *frame = frame_at(binary, address);
    Machine machine = {.registers = registers, .stack = stack};
    Registers caller = {0};
    Dwarf_Op *ops = NULL;
    size_t count = 0;
    int link = frame ? dwarf_frame_info(frame, NULL, NULL, &caller.exact) : -1;
    if (link < 0 || link >= UNWOUND_REGISTERS || dwarf_frame_cfa(frame, &ops, &count) != 0 ||
        !evaluate(&machine, ops, count, &machine.cfa))
        return false;
    bool arm = binary->code->machine == EM_AARCH64;
    for (int number = 0; number < (arm ? ARM_SP : X86_REGISTERS); number++)
        caller.known |=
            (uint64_t)recover(&machine, frame, number, number == link, &caller.values[number])
            << number;
    int sp = arm ? ARM_SP : X86_SP;
    caller.values[sp] = machine.cfa;
    caller.known |= (uint64_t)1 << sp;
    /* Arm signs return addresses in their upper bits. */
    caller.pc = caller.values[link] & (arm ? ((uint64_t)1 << ARM_ADDRESS_BITS) - 1 : UINT64_MAX);
    bool moved = caller.pc != registers->pc || machine.cfa != registers->values[sp];
    *registers = caller;
    return caller.known >> link & 1 && caller.pc && moved;
}

void unwind_forget(Binary *binary)
{
    FrameRules *rules = binary->rules;
    if (!rules) return;
    vec_each (known, rules->frames) free(known->frame);
    vec_free(rules->frames);
    index_free(&rules->index);
    dwarf_cfi_end(rules->cfi);
    free(rules);
    binary->rules = NULL;
}
#else
bool unwind_is_available(void) { return false; }
bool unwind_step(Binary *binary, uint64_t address, const StackCopy *stack, Registers *registers)
{
    return (void)binary, (void)address, (void)stack, (void)registers, false;
}
void unwind_forget(Binary *binary) { (void)binary; }
#endif
