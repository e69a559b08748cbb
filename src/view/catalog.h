/* From a spec to its table. */
#ifndef TPROF_VIEW_CATALOG_H
#define TPROF_VIEW_CATALOG_H

#include "view/table.h"

/* `folds` may be NULL. Free the table whatever the result. */
bool table_build(Session *session, const Spec *spec, Folds *folds, Table *table, Error *error);
/* Sets the view, and maybe the grouping or function, that answer best for the spec's event. */
void spec_suit(Session *session, Spec *spec);
/* The first function that has a line table or a listing, for `view`; or NO_ID. */
Id function_with_table(const Profile *profile, ViewKind view);

#endif
