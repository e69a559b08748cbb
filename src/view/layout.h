/* Fits a table's columns into a width, and lays its rows out: the same for screen and text. */
#ifndef TPROF_VIEW_LAYOUT_H
#define TPROF_VIEW_LAYOUT_H

#include "view/table.h"

enum { MAX_SHOWN_COLUMNS = 24 };
#define ANY_WIDTH SIZE_MAX

typedef struct {
    const Column *column;
    size_t natural; /* its widest cell so far */
    size_t width;   /* 0 if there is no room for it */
} Placement;

typedef struct {
    Placement placed[MAX_SHOWN_COLUMNS];
    size_t count;
    size_t room;
    size_t scroll;   /* how far the main column is scrolled sideways */
    bool of_tree;    /* the main column is worth more than the spare ones */
    bool full_names; /* names are cut at their end, not shortened */
    Buf raw, cell;
} Layout;

void layout_init(Layout *layout, const Table *table);
/* Widens the columns to hold the rows from `first` up to `end`. */
void layout_measure(Layout *layout, Table *table, size_t first, size_t end);
void layout_fit(Layout *layout, size_t room);
/* The blanks before a column. */
size_t layout_gap(const Layout *layout, const Placement *placement);
/* A cell, or without `row` the title, at exactly the column's width. Valid until the next. */
Span layout_cell(Layout *layout, Table *table, const Row *row, const Placement *placement);
/* Adds a whole row, or the titles, without blanks at the end. */
void layout_line(Layout *layout, Table *table, const Row *row, Buf *out);
void layout_free(Layout *layout);

#endif
