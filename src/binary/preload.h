/* Reads a binary's symbols and debug information on another thread. That can take seconds, or wait
 * for a download, and the libraries that do it cannot be interrupted. */
#ifndef TPROF_BINARY_PRELOAD_H
#define TPROF_BINARY_PRELOAD_H

#include "base/progress.h"
#include "binary/finder.h"

typedef struct Preload Preload;
typedef VEC(Preload *) Preloads;

typedef struct {
    const char *dso, *build_id, *release; /* as for finder_places() */
} WantedCode;

/* Waits until the finder has the binary ready, or `progress` says to stop, which gives false. The
 * reading then goes on, and a later call takes it up again. */
bool preload_binary(Preloads *preloads, Finder *finder, WantedCode wanted, Progress *progress);
/* Waits for nothing: a thread that is still reading cleans up after itself. */
void preloads_free(Preloads *preloads);

#endif
