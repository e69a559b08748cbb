/* Reads one capture into the profile, in whichever format it turns out to be. */
#ifndef TPROF_READ_CAPTURE_FILE_H
#define TPROF_READ_CAPTURE_FILE_H

#include "read/reading.h"

/* `path` names the capture in messages; `fd` is borrowed. On success the capture is the profile's
 * last, unless it is a pack, which brings its own. */
bool read_capture(Builder *builder, const ReadOptions *options, Side side, const char *path, int fd,
                  Error *error);

#endif
