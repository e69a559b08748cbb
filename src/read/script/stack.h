/* Turns the frames of one `perf script` sample into a stack. */
#ifndef TPROF_READ_SCRIPT_STACK_H
#define TPROF_READ_SCRIPT_STACK_H

#include "model/builder.h"
#include "read/script/syntax.h"

typedef struct {
    Id host, result;
} HostedFrame;

typedef struct {
    Builder *builder;
    IdVec frames; /* locations, innermost first */
    bool any_inlined;
    VEC(HostedFrame) hosted; /* per location: what an inlined frame became under its last host */
} ScriptStack;

Id script_location(ScriptStack *stack, const ScriptFrame *frame);
/* Gives the latest frame what a row of -F+srcline says about it. */
void script_add_source(ScriptStack *stack, Span file, uint32_t line, bool inlined);
/* Returns the stack, and starts an empty one. */
Id script_take_stack(ScriptStack *stack);
void script_stack_free(ScriptStack *stack);

#endif
