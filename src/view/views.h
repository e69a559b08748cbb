/* The views, each defined in the file of its name. */
#ifndef TPROF_VIEW_VIEWS_H
#define TPROF_VIEW_VIEWS_H

#include "view/table.h"

extern const View info_view, overhead_view, callers_view, callees_view, tree_view, lines_view,
    flow_view, annotate_view, flame_view, timeline_view, samples_view, stack_view, latency_view,
    hosts_view, findings_view, folded_view;

/* Why a view is empty, for those that share a reason. */
#define NO_STACKS                                                                                  \
    "This capture has no call stacks. Record them with: perf record -g, then perf script"
#define NO_SAMPLES                                                                                 \
    "This capture has only summaries. Save its samples with: perf script > capture.txt"
#define NOTHING_KEPT "No sample passes the filters"

#endif
