/* Paints a flame graph, root on top, and moves among its boxes. */
#ifndef TPROF_UI_FLAME_H
#define TPROF_UI_FLAME_H

#include "ui/pane.h"

void draw_flame(Canvas *canvas, Pane *pane);
/* Up is the parent, down the heaviest child; sideways, the next box that is wide enough to see. */
void flame_move(Pane *pane, int right, int down);
void flame_point(Pane *pane, int x, int y);

#endif
