#include "query/tree.h"

#include "base/sort.h"

static const Frame *frames_of(const Tree *tree) { return tree->index->profile->frames.at; }

static Member member_between(const Tree *tree, Id frame, Id end)
{
    Member member = {.frame = frame};
    for (Side side = 0; side < SIDE_COUNT && tree->sides[side]; side++)
        member.amounts[side] = selection_between(tree->sides[side], frame, end);
    return member;
}

static bool is_empty(const Member *member)
{
    return !amount_any(member->amounts[SIDE_CURRENT]) &&
           !amount_any(member->amounts[SIDE_BASELINE]);
}

static void add_member(TreeNode *node, Member member)
{
    for (Side side = 0; side < SIDE_COUNT; side++)
        amount_add(&node->total[side], member.amounts[side]);
    bool repeats = node->members.len && vec_last(node->members).frame == member.frame;
    for (Side side = 0; repeats && side < SIDE_COUNT; side++)
        amount_add(&vec_last(node->members).amounts[side], member.amounts[side]);
    if (!repeats) vec_push(node->members, member);
}

static int compare_ids(const void *a, const void *b)
{
    return COMPARE(*(const Id *)a, *(const Id *)b);
}

static void add_occurrences(Tree *tree, const IdVec *occurrences, TreeNode *root)
{
    const Frame *frames = frames_of(tree);
    IdVec enclosing = {0}; /* members that the current frame lies within */
    vec_each (frame, *occurrences) {
        while (enclosing.len && frames[root->members.at[vec_last(enclosing)].frame].end <= *frame)
            enclosing.len--;
        if (enclosing.len && !tree->upward) continue;
        Member member = member_between(tree, *frame, *frame == ROOT_FRAME ? 1 : frames[*frame].end);
        if (is_empty(&member) || tree->sides[SIDE_CURRENT]->hidden[frames[*frame].location])
            continue;
        for (Side side = 0; side < SIDE_COUNT; side++) {
            Amount *outer =
                enclosing.len ? &root->members.at[vec_last(enclosing)].amounts[side] : NULL;
            if (outer) *outer = amount_less(*outer, member.amounts[side]);
            else amount_add(&root->total[side], member.amounts[side]);
        }
        if (*frame != ROOT_FRAME) vec_push(enclosing, (Id)root->members.len);
        vec_push(root->members, member);
    }
    vec_free(enclosing);
}

TreeNode tree_root(Tree *tree, const IdVec *functions)
{
    TreeNode root = {.function = functions ? functions->at[0] : NO_ID};
    if (!functions) {
        add_member(&root, member_between(tree, ROOT_FRAME, frames_of(tree)[ROOT_FRAME].end));
        return root;
    }
    IdVec occurrences = {0};
    vec_each (function, *functions) {
        FrameList list = index_frames(tree->index, *function);
        memcpy(vec_reserve(occurrences, occurrences.len + list.len) + occurrences.len, list.at,
               list.len * sizeof *list.at);
        occurrences.len += list.len;
    }
    if (functions->len > 1) vec_sort(occurrences, compare_ids);
    add_occurrences(tree, &occurrences, &root);
    vec_free(occurrences);
    return root;
}

static void add_to_child(Tree *tree, TreeNodes *children, Member member)
{
    Id function = frame_location(tree->index->profile, member.frame)->function;
    if (!tree->slots[function]) {
        vec_push(*children, (TreeNode){.function = function});
        tree->slots[function] = (Id)children->len;
    }
    add_member(&children->at[tree->slots[function] - 1], member);
}

static bool is_passed_over(const Tree *tree, const TreeNode *node, Id frame)
{
    Id location = frames_of(tree)[frame].location;
    return tree->sides[SIDE_CURRENT]->hidden[location] ||
           (tree->collapse &&
            tree->index->profile->locations.at[location].function == node->function);
}

/* The next frame beneath `parent`, from `frame` on, that is a child in the tree; or its end. */
static Id next_callee(const Tree *tree, const TreeNode *node, Id parent, Id frame, Member *member)
{
    const Frame *frames = frames_of(tree);
    while (frame < frames[parent].end) {
        *member = member_between(tree, frame, frames[frame].end);
        if (!is_empty(member) && !is_passed_over(tree, node, frame)) break;
        frame = is_empty(member) ? frames[frame].end : frame + 1;
    }
    return frame;
}

static Id caller_of(const Tree *tree, const TreeNode *node, Id frame)
{
    do frame = frames_of(tree)[frame].parent;
    while (frame != ROOT_FRAME && is_passed_over(tree, node, frame));
    return frame;
}

static void gather(Tree *tree, const TreeNode *node, const Member *member, TreeNodes *children)
{
    const Frame *frames = frames_of(tree);
    Member child = *member;
    if (node->function == NO_ID) {
        /* Empty stacks are a child of the whole profile; turned over, so is every leaf. */
        for (Id frame = ROOT_FRAME; frame < (tree->upward ? frames[ROOT_FRAME].end : 1); frame++) {
            child = member_between(tree, frame, frame + 1);
            if (!is_empty(&child)) add_to_child(tree, children, child);
        }
    } else if (member->frame == ROOT_FRAME) {
        return;
    } else if (tree->upward) {
        child.frame = caller_of(tree, node, member->frame);
        if (child.frame != ROOT_FRAME && !is_empty(&child)) add_to_child(tree, children, child);
    }
    if (tree->upward) return;
    for (Id frame = member->frame + 1; (frame = next_callee(tree, node, member->frame, frame,
                                                            &child)) < frames[member->frame].end;
         frame = frames[frame].end)
        add_to_child(tree, children, child);
}

static int compare_nodes(const void *a, const void *b, void *data)
{
    const TreeNode *x = a;
    const TreeNode *y = b;
    int order = COMPARE(y->total[SIDE_CURRENT].weight, x->total[SIDE_CURRENT].weight);
    if (!order)
        order = compare_text(function_name(data, x->function), function_name(data, y->function));
    return order ? order
                 : compare_text(function_dso(data, x->function), function_dso(data, y->function));
}

TreeNodes tree_children(Tree *tree, const TreeNode *node)
{
    const Profile *profile = tree->index->profile;
    TreeNodes children = {0};
    if (!tree->slots) tree->slots = mem_zeroed(profile->functions.len, sizeof *tree->slots);
    vec_each (member, node->members) gather(tree, node, member, &children);
    vec_each (child, children) tree->slots[child->function] = 0;
    vec_sort_with(children, compare_nodes, (void *)profile);
    return children;
}

bool tree_has_children(const Tree *tree, const TreeNode *node)
{
    vec_each (member, node->members) {
        Member child;
        if (member->frame == ROOT_FRAME || is_empty(member)) continue;
        if (tree->upward ? caller_of(tree, node, member->frame) != ROOT_FRAME
                         : next_callee(tree, node, member->frame, member->frame + 1, &child) <
                               frames_of(tree)[member->frame].end)
            return true;
    }
    return false;
}

void tree_remainder(const TreeNode *node, const TreeNodes *children, Amount remainder[SIDE_COUNT])
{
    for (Side side = 0; side < SIDE_COUNT; side++) {
        remainder[side] = node->total[side];
        vec_each (child, *children)
            remainder[side] = amount_less(remainder[side], child->total[side]);
    }
}

/* Upwards, a frame's lead is a marked frame above it. Downwards, it is the next marked frame in
 * preorder, which lies beneath it if it comes before its end. */
void tree_mark(Tree *tree, const bool *marked)
{
    const FrameVec *frames = &tree->index->profile->frames;
    tree->leads = mem_resize(tree->leads, frames->len, sizeof *tree->leads);
    const Id *outermost = tree->upward ? index_outermost(tree->index, marked) : NULL;
    Id next = (Id)frames->len;
    for (Id frame = next; frame-- > 0;) {
        tree->leads[frame] = outermost ? outermost[frames->at[frame].parent] : next;
        if (marked[frames->at[frame].location] &&
            amount_any(selection_total(tree->sides[SIDE_CURRENT], frame)))
            next = frame;
    }
}

bool tree_leads_to_mark(const Tree *tree, const TreeNode *node)
{
    vec_each (member, node->members) {
        Id lead =
            tree->leads && member->frame != ROOT_FRAME ? tree->leads[member->frame] : ROOT_FRAME;
        if (lead != ROOT_FRAME && (tree->upward || lead < frames_of(tree)[member->frame].end))
            return true;
    }
    return false;
}

void tree_nodes_free(TreeNodes *nodes)
{
    vec_each (node, *nodes) vec_free(node->members);
    vec_free(*nodes);
}

void tree_free(Tree *tree)
{
    free(tree->slots);
    free(tree->leads);
}
