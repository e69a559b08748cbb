/* All call stacks of a profile as one prefix tree. A stack is the id of its innermost frame.
 *
 * Frames lie in preorder: the descendants of frame f are f + 1 up to its `end`. Every query is
 * thus a linear pass, and a subtree's weight is a difference of prefix sums. */
#ifndef TPROF_MODEL_STACKS_H
#define TPROF_MODEL_STACKS_H

#include "base/vec.h"

enum { ROOT_FRAME = 0 }; /* the empty stack */

typedef struct {
    Id parent, location;
    Id end;
} Frame;

typedef VEC(Frame) FrameVec;

#endif
