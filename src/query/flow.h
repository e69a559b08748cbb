/* Finds jumps, basic blocks and loops in the text of instructions, wherever that came from. */
#ifndef TPROF_QUERY_FLOW_H
#define TPROF_QUERY_FLOW_H

#include "query/annotation.h"

/* `start` is the function's address, or UNKNOWN. */
void analyse_flow(Annotation *annotation, uint64_t start);

#endif
