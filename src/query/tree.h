/* Call trees, one level at a time. A node stands for a set of frames of one function. */
#ifndef TPROF_QUERY_TREE_H
#define TPROF_QUERY_TREE_H

#include "query/selection.h"

typedef struct {
    Id function; /* NO_ID at the root of a whole profile */
    Amount total[SIDE_COUNT];
    IdVec frames;
    VEC(Amount) amounts; /* in a caller tree: what came up to each frame, per side */
} TreeNode;

typedef VEC(TreeNode) TreeNodes;

typedef struct {
    ProfileIndex *index;
    const Selection *sides[SIDE_COUNT]; /* the baseline may be NULL */
    bool upward;                        /* children are callers */
    bool collapse;                      /* a function that calls itself is one node */
    Id *slots;                          /* per function, while children are gathered */
    Bits marks; /* the matching frames; in a caller tree, those beneath them too */
} Tree;

/* The root of the whole profile, or of some functions: their outermost frames for a callee tree,
 * their innermost for a caller tree, so that no sample counts twice. */
TreeNode tree_root(Tree *tree, const IdVec *functions);
/* Heaviest first. */
TreeNodes tree_children(Tree *tree, const TreeNode *node);
bool tree_has_children(const Tree *tree, const TreeNode *node);
/* What ends in the node: its self in a callee tree, and outermost frames in a caller tree. */
void tree_remainder(const TreeNode *node, const TreeNodes *children, Amount remainder[SIDE_COUNT]);
/* Prepares tree_leads_to_mark() for these locations. */
void tree_mark(Tree *tree, const bool *marked);
bool tree_leads_to_mark(const Tree *tree, const TreeNode *node);
void tree_node_free(TreeNode *node);
void tree_nodes_free(TreeNodes *nodes);
void tree_free(Tree *tree);

#endif
