/* Clicks and the wheel. */
#ifndef TPROF_UI_MOUSE_H
#define TPROF_UI_MOUSE_H

#include "ui/state.h"

/* Handles the event that curses has just announced. */
void mouse_event(State *state);

#endif
