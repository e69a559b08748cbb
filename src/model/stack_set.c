#include "model/stack_set.h"

#include "base/sort.h"

#define CHAIN_START 0x80000000U

void stack_set_init(StackSet *set, Id root_location)
{
    *set = (StackSet){.indexed = 1};
    vec_push(set->locations, root_location | CHAIN_START);
    vec_push(set->chains, (Chain){ROOT_FRAME, ROOT_FRAME});
}

void stack_set_free(StackSet *set)
{
    vec_free(set->locations);
    vec_free(set->chains);
    index_free(&set->index);
    for (size_t i = 0; i < RECENT_STACKS; i++) {
        vec_free(set->recent[i].frames);
        vec_free(set->recent[i].locations);
    }
}

size_t stack_set_bytes(const StackSet *set)
{
    /* A frame is held twice while it is ordered, and queries index it. */
    enum { PER_FRAME = sizeof(Frame) + 3 * sizeof(Id), PER_CHAIN = 48 };
    return set->locations.len * PER_FRAME + set->chains.len * PER_CHAIN;
}

/* Every step can be undone, so under one location no two parents have the same hash. A look-up
 * then needs to compare nothing but the location. */
static uint32_t hash_child(Id parent, Id location)
{
    uint32_t hash = (parent ^ location * 0x9e3779b1U) * 0x85ebca6bU;
    hash = (hash ^ hash >> 15) * 0xc2b2ae35U;
    return hash ^ hash >> 16;
}

Id stacks_location(const StackSet *set, Id frame)
{
    return set->locations.at[frame] & ~CHAIN_START;
}

Id stacks_parent(const StackSet *set, Id frame)
{
    if (!(set->locations.at[frame] & CHAIN_START)) return frame - 1;
    size_t low = 0;
    for (size_t count = set->chains.len; count > 1; count -= count / 2)
        if (set->chains.at[low + count / 2].first <= frame) low += count / 2;
    return set->chains.at[low].parent;
}

Id stacks_append(StackSet *set, Id parent, Id location)
{
    Id frame = (Id)set->locations.len;
    bool branches = parent + 1 != frame;
    if (branches) vec_push(set->chains, (Chain){frame, parent});
    vec_push(set->locations, location | (branches ? CHAIN_START : 0));
    return frame;
}

static Id find_child(StackSet *set, Id parent, Id location)
{
    if (parent + 1 == set->locations.len) return NO_ID;
    if (set->locations.at[parent + 1] == location) return parent + 1;
    for (; set->indexed < set->chains.len; set->indexed++) {
        Chain chain = set->chains.at[set->indexed];
        index_add(&set->index, hash_child(chain.parent, stacks_location(set, chain.first)),
                  chain.first);
    }
    HashProbe probe = index_probe(hash_child(parent, location));
    Id frame = index_next(&set->index, &probe);
    while (frame != NO_ID && stacks_location(set, frame) != location)
        frame = index_next(&set->index, &probe);
    return frame;
}

Id stacks_child(StackSet *set, Id parent, Id location)
{
    Id frame = find_child(set, parent, location);
    return frame != NO_ID ? frame : stacks_append(set, parent, location);
}

/* A thread's successive samples share most of their outer frames, which need no look-up. */
Id stacks_intern(StackSet *set, const Id *locations, size_t count)
{
    RecentStack *recent = &set->recent[set->thread % RECENT_STACKS];
    Id *path = vec_reserve(recent->frames, count);
    Id *earlier = vec_reserve(recent->locations, count);
    size_t depth = 0;
    size_t shared = MIN(count, recent->frames.len);
    while (depth < shared && earlier[depth] == locations[count - 1 - depth]) depth++;
    Id frame = depth ? path[depth - 1] : ROOT_FRAME;
    for (; depth < count; depth++) {
        earlier[depth] = locations[count - 1 - depth];
        frame = path[depth] = stacks_child(set, frame, earlier[depth]);
    }
    recent->frames.len = count;
    return frame;
}

/* A chain stays in one piece in preorder. The chains that branch off it follow it, those from its
 * deepest frame first. */
typedef struct {
    StackSet *set;
    VEC(uint64_t) branches; /* parent << 32 | chain, sorted; the last is past every frame */
    Id *sizes;              /* per chain, with all that branches off it */
    Id *places;             /* per chain, the new id of its first frame */
} Ordering;

static Id chain_end(const StackSet *set, size_t chain)
{
    return chain + 1 < set->chains.len ? set->chains.at[chain + 1].first : (Id)set->locations.len;
}

static void sort_branches(Ordering *ordering)
{
    const StackSet *set = ordering->set;
    vec_reserve(ordering->branches, set->chains.len);
    for (size_t chain = 1; chain < set->chains.len; chain++)
        vec_push(ordering->branches, (uint64_t)set->chains.at[chain].parent << 32 | chain);
    sort_by_high_half(ordering->branches.at, ordering->branches.len);
    vec_push(ordering->branches, UINT64_MAX);
}

/* A chain comes after the one that it branches off, so sizes add up backwards. */
static void measure_chains(Ordering *ordering)
{
    const StackSet *set = ordering->set;
    size_t left = ordering->branches.len - 1;
    for (size_t chain = set->chains.len; chain-- > 0;) {
        Id first = set->chains.at[chain].first;
        Id size = chain_end(set, chain) - first;
        while (left && ordering->branches.at[left - 1] >> 32 >= first)
            size += ordering->sizes[(Id)ordering->branches.at[--left]];
        ordering->sizes[chain] = size;
    }
}

/* Gives the branches of one frame the last places before `end`. Returns the next branch. */
static const uint64_t *place_branches(Ordering *ordering, const uint64_t *branch, Id parent,
                                      Id *end)
{
    const uint64_t *next = branch;
    while (*next >> 32 == *branch >> 32) next++;
    for (const uint64_t *last = next; last-- > branch;) {
        ordering->places[(Id)*last] = *end -= ordering->sizes[(Id)*last];
        ordering->set->chains.at[(Id)*last].parent = parent;
    }
    return next;
}

static void place_chains(Ordering *ordering, Frame *frames)
{
    enum { AHEAD = 8 };
    StackSet *set = ordering->set;
    const uint64_t *branch = ordering->branches.at;
    for (size_t chain = 0; chain < set->chains.len; chain++) {
        __builtin_prefetch(&frames[ordering->places[MIN(chain + AHEAD, set->chains.len - 1)]], 1);
        Id place = ordering->places[chain];
        Id end = place + ordering->sizes[chain];
        Id parent = set->chains.at[chain].parent;
        for (Id old = set->chains.at[chain].first, stop = chain_end(set, chain); old < stop;
             old++) {
            frames[place] = (Frame){parent, stacks_location(set, old), end};
            parent = set->locations.at[old] = place++;
            if (*branch >> 32 == old) branch = place_branches(ordering, branch, parent, &end);
        }
    }
}

Id *stacks_order(StackSet *set, FrameVec *frames)
{
    index_free(&set->index);
    Ordering ordering = {.set = set};
    sort_branches(&ordering);
    ordering.sizes = mem_resize(NULL, set->chains.len, sizeof(Id));
    ordering.places = mem_zeroed(set->chains.len, sizeof(Id));
    measure_chains(&ordering);
    vec_reserve(*frames, set->locations.len);
    frames->len = set->locations.len;
    place_chains(&ordering, frames->at);
    vec_free(ordering.branches);
    free(ordering.sizes);
    free(ordering.places);
    Id *moved = set->locations.at;
    set->locations.at = NULL;
    stack_set_free(set);
    return moved;
}
