/* All call stacks of a profile as one prefix tree. A stack is the id of its innermost frame.
 *
 * Once ordered, frames lie in preorder: the descendants of frame f are f + 1 up to its `end`.
 * Every query is then a linear pass, and a subtree's weight is a difference of prefix sums. */
#ifndef TPROF_MODEL_STACKS_H
#define TPROF_MODEL_STACKS_H

#include "base/intern.h"

enum { ROOT_FRAME = 0 }; /* the empty stack */

typedef struct {
    Id parent, location;
    Id end;
} Frame;

typedef VEC(Frame) FrameVec;

/* A stack that was added lately, outermost first. */
typedef struct {
    IdVec frames, locations;
} RecentStack;

enum { RECENT_STACKS = 16 };

/* What is needed only while stacks are being added. */
typedef struct {
    HashIndex children;
    size_t indexed; /* frames before this one can be found */
    RecentStack recent[RECENT_STACKS];
    uint32_t thread; /* whose stack comes next, if the reader knows: it picks the recent one */
} StackIndex;

Id stacks_child(FrameVec *frames, StackIndex *index, Id parent, Id location);
/* `locations` are innermost first. */
Id stacks_intern(FrameVec *frames, StackIndex *index, const Id *locations, size_t count);
/* Moves the frames into preorder. Returns each old id's new one, for the caller to free; or NULL
 * if none moved. */
Id *stacks_order(FrameVec *frames);
void stack_index_free(StackIndex *index);

#endif
