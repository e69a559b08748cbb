/* Helper threads. They leave signals to the thread that owns the terminal. */
#ifndef TPROF_BASE_THREADS_H
#define TPROF_BASE_THREADS_H

#include "base/mem.h"

#include <pthread.h>

/* For the waits of pthreads, which go by the clock on the wall. */
struct timespec deadline_in(unsigned ms);
bool start_helper(pthread_t *thread, void *(*work)(void *shared), void *shared);
/* Calls `work` once for each part below `parts`, on up to `jobs` threads, and waits for all. */
void share_work(size_t parts, size_t jobs, void (*work)(void *shared, size_t part), void *shared);

#endif
