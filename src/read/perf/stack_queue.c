#include "read/perf/stack_queue.h"

#include <semaphore.h>

enum { BATCH_LOCATIONS = 1 << 18 };

typedef struct {
    Sample sample;
    uint32_t thread, depth;
} Waiting;

typedef struct {
    VEC(Waiting) samples;
    IdVec locations;
} Batch;

struct StackQueue {
    Reading *reading;
    Batch filling;
    size_t counted_bytes;
    bool threaded, busy;
    pthread_t helper;
    sem_t work, done;

    char apart[64]; /* the helper's fields get cache lines of their own */
    Batch working;
    StackSet stacks;
};

static void intern_batch(StackQueue *queue)
{
    size_t at = 0;
    vec_each (waiting, queue->working.samples) {
        queue->stacks.thread = waiting->thread;
        waiting->sample.stack =
            stacks_intern(&queue->stacks, queue->working.locations.at + at, waiting->depth);
        at += waiting->depth;
    }
}

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0) {}
}

/* An empty batch ends it. */
static void *help(void *shared)
{
    StackQueue *queue = shared;
    for (await(&queue->work); queue->working.samples.len; await(&queue->work)) {
        intern_batch(queue);
        sem_post(&queue->done);
    }
    return NULL;
}

StackQueue *stack_queue_start(Reading *reading)
{
    Builder *builder = reading->builder;
    StackQueue *queue = mem_alloc(sizeof *queue);
    *queue = (StackQueue){.reading = reading, .stacks = builder->stacks};
    builder->stacks = (StackSet){0};
    sem_init(&queue->work, 0, 0);
    sem_init(&queue->done, 0, 0);
    queue->threaded = reading->options->jobs > 1 && start_helper(&queue->helper, help, queue);
    return queue;
}

/* Takes the finished batch, and hands over the filled one. */
static void exchange(StackQueue *queue)
{
    if (queue->busy) await(&queue->done);
    vec_each (waiting, queue->working.samples)
        builder_sample(queue->reading->builder, waiting->sample);
    queue->reading->held_bytes += stack_set_bytes(&queue->stacks) - queue->counted_bytes;
    queue->counted_bytes = stack_set_bytes(&queue->stacks);
    Batch spent = queue->working;
    queue->working = queue->filling;
    queue->filling = spent;
    queue->filling.samples.len = queue->filling.locations.len = 0;
    queue->busy = queue->threaded && queue->working.samples.len;
    if (queue->busy) sem_post(&queue->work);
    else intern_batch(queue);
}

void stack_queue_add(StackQueue *queue, Sample sample, int32_t tid, const Id *locations,
                     size_t count)
{
    Batch *batch = &queue->filling;
    vec_push(batch->samples, (Waiting){sample, (uint32_t)tid, (uint32_t)count});
    memcpy(vec_reserve(batch->locations, batch->locations.len + count) + batch->locations.len,
           locations, count * sizeof *locations);
    batch->locations.len += count;
    if (batch->locations.len + 4 * batch->samples.len >= BATCH_LOCATIONS) exchange(queue);
}

void stack_queue_finish(StackQueue *queue)
{
    exchange(queue);
    exchange(queue);
    sem_post(&queue->work);
    if (queue->threaded) pthread_join(queue->helper, NULL);
    queue->reading->builder->stacks = queue->stacks;
    queue->reading->held_bytes -= queue->counted_bytes;
    void *arrays[] = {queue->filling.samples.at, queue->filling.locations.at,
                      queue->working.samples.at, queue->working.locations.at};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    sem_destroy(&queue->work);
    sem_destroy(&queue->done);
    free(queue);
}
