/* Look-up tables over a profile, each built when it is first needed. */
#ifndef TPROF_QUERY_INDEX_H
#define TPROF_QUERY_INDEX_H

#include "base/progress.h"
#include "model/profile.h"

typedef struct {
    uint64_t start, last; /* of a function, and the highest address seen in it */
    Id function;
} SeenRange;

typedef struct {
    const Profile *profile;
    Progress *progress;
    Id *first_frame, *frames; /* the frames of each function, in preorder */
    VEC(SeenRange) ranges;
    bool ranges_built;
    Id *scratch; /* one per frame, for whoever runs a pass over them */
} ProfileIndex;

typedef struct {
    const Id *at;
    size_t len;
} FrameList;

FrameList index_frames(ProfileIndex *index, Id function);
/* Names an address by the capture's own frames: it must lie between a function's start and a frame
 * of it. */
bool index_name_address(ProfileIndex *index, uint64_t address, Id *function, uint64_t *offset);
/* For each frame, the outermost frame at or above it whose location is marked, or ROOT_FRAME.
 * Valid until the next call. */
const Id *index_outermost(ProfileIndex *index, const bool *marked);
void profile_index_free(ProfileIndex *index);

#endif
