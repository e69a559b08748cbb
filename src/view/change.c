#include "view/change.h"

Cell verdict_cell(Verdict verdict)
{
    return verdict == VERDICT_UNKNOWN ? NULL_CELL : flag_cell(verdict == VERDICT_SIGNIFICANT);
}

Cell status_cell(Change change)
{
    if (change.base == 0 && change.now > 0) return text_cell("new");
    if (change.now == 0 && change.base > 0) return text_cell("gone");
    return text_cell(change.verdict == VERDICT_NOISE ? "noise" : "");
}

uint32_t change_flags(Change change) { return change.verdict == VERDICT_NOISE ? ROW_DIM : 0; }
