/* What tprof says about itself. */
#ifndef TPROF_CLI_ABOUT_H
#define TPROF_CLI_ABOUT_H

#include <stdio.h>

void print_usage(FILE *stream);
void print_version(FILE *stream);

#endif
