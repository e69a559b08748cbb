/* What the views of lines and of instructions share. */
#ifndef TPROF_VIEW_CODE_H
#define TPROF_VIEW_CODE_H

#include "query/annotation.h"
#include "view/table.h"

/* For Row's `link`. */
uint32_t line_link(const char *file, uint32_t line);
/* Keys of source rows, which a drill from another view can know beforehand. */
uint64_t line_key(Id function, const char *file, uint32_t line);
/* Turns an annotation's remarks into notes. */
void note_remarks(Table *table, const Annotation *annotation);
/* Time beneath a call, in percent of the event; blank where there is none. */
Cell beneath_cell(Amount beneath, uint64_t whole, bool for_screen);
/* Source text with its tabs expanded. */
Cell source_cell(Table *table, Span text);
/* Orders and matches the rows as the spec asks. */
bool finish_code_table(Table *table, Error *error);

#endif
