/* Loads the captures, then explores, reports on or exports them. */
#ifndef TPROF_CLI_RUN_H
#define TPROF_CLI_RUN_H

#include "cli/options.h"
#include "ui/explorer.h"

/* `warnings` gets lines for standard error that don't make the run fail. */
bool run(Options *options, Explorer *explorer, Buf *warnings, Error *error);

#endif
