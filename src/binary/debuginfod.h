/* Asks the servers in DEBUGINFOD_URLS for a file. libdebuginfod is loaded only then, so no other
 * run can reach the network through it. */
#ifndef TPROF_BINARY_DEBUGINFOD_H
#define TPROF_BINARY_DEBUGINFOD_H

#include "base/buf.h"
#include "base/error.h"

typedef enum { FETCH_EXECUTABLE, FETCH_DEBUG_FILE } Fetch;

/* Sets `path` to the file in the library's cache. */
bool debuginfod_fetch(Fetch what, const char *build_id, Buf *path, Error *error);

#endif
