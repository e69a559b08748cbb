/* How long work reports on itself and learns that it should stop. NULL means nobody watches. */
#ifndef TPROF_BASE_PROGRESS_H
#define TPROF_BASE_PROGRESS_H

#include "base/error.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct Progress {
    /* Called now and then, on the thread that began the work. Returns false to stop it. */
    bool (*watch)(const struct Progress *progress, void *watcher);
    void *watcher;
    const char *activity;
    _Atomic uint64_t done, total; /* total is 0 where it is unknown */
    atomic_bool stopped;
    pthread_t owner;
    uint64_t next_watch_ms;
} Progress;

uint64_t clock_ms(void);
/* Starts a piece of work. The watcher is left alone for `quiet_ms`, so quick work never shows. */
void progress_begin(Progress *progress, unsigned quiet_ms);
void progress_step(Progress *progress, const char *activity, uint64_t total);
/* Any thread may call these. They return false once the work should stop. */
bool progress_at(Progress *progress, uint64_t done);
bool progress_continue(Progress *progress);
/* progress_at() for tight loops, with the error that a stop gives. */
bool progress_check(Progress *progress, uint64_t done, Error *error);

#endif
