#include "model/stacks.h"

#include "base/hash.h"

static bool is_child(const FrameVec *frames, Id frame, Id parent, Id location)
{
    return frames->at[frame].parent == parent && frames->at[frame].location == location;
}

/* A frame that directly follows its parent is found without the table. Most do, because a new
 * stack adds a chain of frames, so the table holds about one entry per distinct stack. */
static void catch_up(const FrameVec *frames, StackIndex *index)
{
    for (; index->indexed < frames->len; index->indexed++) {
        const Frame *frame = &frames->at[index->indexed];
        if (index->indexed > (size_t)frame->parent + 1)
            index_add(&index->children, hash_pair(frame->parent, frame->location),
                      (Id)index->indexed);
    }
}

Id stacks_child(FrameVec *frames, StackIndex *index, Id parent, Id location)
{
    if (parent + 1 < frames->len) {
        if (is_child(frames, parent + 1, parent, location)) return parent + 1;
        catch_up(frames, index);
        HashProbe probe = index_probe(hash_pair(parent, location));
        for (Id id = 0; (id = index_next(&index->children, &probe)) != NO_ID;)
            if (is_child(frames, id, parent, location)) return id;
    }
    vec_push(*frames, (Frame){parent, location, 0});
    return (Id)frames->len - 1;
}

/* A thread's successive samples share most of their outer frames, which need no look-up. */
Id stacks_intern(FrameVec *frames, StackIndex *index, const Id *locations, size_t count)
{
    RecentStack *recent = &index->recent[index->thread % RECENT_STACKS];
    Id *path = vec_reserve(recent->frames, count);
    Id *earlier = vec_reserve(recent->locations, count);
    size_t depth = 0;
    size_t shared = MIN(count, recent->frames.len);
    while (depth < shared && earlier[depth] == locations[count - 1 - depth]) depth++;
    Id frame = depth ? path[depth - 1] : ROOT_FRAME;
    for (; depth < count; depth++) {
        earlier[depth] = locations[count - 1 - depth];
        frame = path[depth] = stacks_child(frames, index, frame, earlier[depth]);
    }
    recent->frames.len = count;
    return frame;
}

/* A pack's frames come in preorder already, and need only their ends. */
static bool close_if_ordered(FrameVec *frames)
{
    Frame *all = frames->at;
    Id count = (Id)frames->len;
    for (Id id = 1; id <= count; id++) {
        Id parent = id < count ? all[id].parent : ROOT_FRAME;
        Id open = id - 1;
        for (; open > parent; open = all[open].parent) all[open].end = id;
        if (open != parent) return false;
    }
    all[ROOT_FRAME].end = count;
    return true;
}

/* Parents precede their children, so sizes add up backwards and places are dealt out forwards. */
Id *stacks_order(FrameVec *frames)
{
    if (close_if_ordered(frames)) return NULL;
    Frame *old = frames->at;
    size_t count = frames->len;
    for (size_t i = 0; i < count; i++) old[i].end = 1;
    for (size_t i = count - 1; i > 0; i--) old[old[i].parent].end += old[i].end;

    Id *place = mem_zeroed(count, sizeof *place);
    Frame *ordered = mem_resize(NULL, count, sizeof *ordered);
    ordered[0] = old[0];
    old[0].end = 1; /* from here on, the next free place among the frame's descendants */
    for (size_t i = 1; i < count; i++) {
        Frame *parent = &old[old[i].parent];
        place[i] = parent->end;
        parent->end += old[i].end;
        ordered[place[i]] = (Frame){place[old[i].parent], old[i].location, parent->end};
        old[i].end = place[i] + 1;
    }
    free(old);
    *frames = (FrameVec){ordered, count, count};
    return place;
}

void stack_index_free(StackIndex *index)
{
    index_free(&index->children);
    for (size_t i = 0; i < RECENT_STACKS; i++) {
        vec_free(index->recent[i].frames);
        vec_free(index->recent[i].locations);
    }
}
