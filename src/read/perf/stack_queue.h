/* Adds samples to the profile while a second thread interns their stacks, which waits on memory
 * more than any other step. The result is the same without that thread. */
#ifndef TPROF_READ_PERF_STACK_QUEUE_H
#define TPROF_READ_PERF_STACK_QUEUE_H

#include "read/reading.h"

typedef struct StackQueue StackQueue;

/* Until the queue is finished, it owns the builder's stacks. */
StackQueue *stack_queue_start(Reading *reading);
/* `locations` are innermost first. */
void stack_queue_add(StackQueue *queue, Sample sample, int32_t tid, const Id *locations,
                     size_t count);
void stack_queue_finish(StackQueue *queue);

#endif
