/* The configuration file: default options, key bindings and colours. */
#ifndef TPROF_CLI_SETTINGS_H
#define TPROF_CLI_SETTINGS_H

#include "cli/options.h"
#include "ui/explorer.h"

/* A missing file is no error. The options' texts live in `arena`. */
bool settings_read(Options *options, Explorer *explorer, Arena *arena, Error *error);

#endif
