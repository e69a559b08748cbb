/* Draws any table in a pane. */
#ifndef TPROF_UI_GRID_H
#define TPROF_UI_GRID_H

#include "ui/pane.h"

typedef struct {
    bool focused;
    bool compact; /* the title and the column titles share a line */
    bool frugal;  /* the cursor lights only a little of its row, to send fewer bytes */
    const TimeRange *selected;
} GridStyle;

void draw_pane_title(Canvas *canvas, const Pane *pane, bool focused);
void draw_grid(Canvas *canvas, Pane *pane, GridStyle style);
/* The column of a row's series at this place on the screen. */
size_t grid_series_column(const Pane *pane, int x);

#endif
