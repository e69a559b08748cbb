/* A pack's tree of stacks. Into an empty profile its frames go as they are, and keep their numbers;
 * a second thread can then read them while the samples are read. Otherwise each is looked up. */
#ifndef TPROF_READ_PACK_FRAMES_H
#define TPROF_READ_PACK_FRAMES_H

#include "read/pack/decoder.h"

#include <pthread.h>

typedef struct {
    Cursor steps, locations;
    size_t count;
    IdVec location_ids; /* the decoder's */
    IdVec frame_ids;    /* per number, unless they keep them */
    StackSet stacks;    /* the builder's, while they are read */
    bool pending, threaded, whole;
    pthread_t helper;
} PackedFrames;

void packed_frames_start(PackedFrames *frames, Decoder *decoder);
/* Call before the decoder is freed, whether they were started or not. */
void packed_frames_finish(PackedFrames *frames, Decoder *decoder);

#endif
