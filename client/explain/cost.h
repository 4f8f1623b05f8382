/* What each source line and each pixel costs, from the driver's counters. Work is in the units of the
 * compiler's cost model, where an addition is 1. A wave pays for all its lanes, so a line's work includes
 * those that are idle. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "client/explain/observation.h"

typedef struct cost_line {
    const char *file;
    uint32_t line;
    double work, useful_work, share;

    /* Of the loops that start in this line, counted by lanes. `entries` is 0 if there is none. */
    double entries, trips;
    uint64_t most_trips, min_trips, max_trips; /* the last two are the analysis's */
} cost_line;

typedef struct cost_report {
    observation *observation;
    ARRAY(cost_line) lines; /* dearest first */
    double work, useful_work;

    /* For the passes of the picture's size, or else of the size that had the most work. `pixels` may be NULL.
     */
    observed_map map;
    uint64_t dearest_work, most_fragments;
    uint32_t dearest_pixel[2]; /* from the top left */
    double overdraw;           /* the fragments that are shaded for each pixel that has any */
} cost_report;

cost_report cost_build(observation *o);

/* Such as "200 trips, as the analysis says"; NULL for a line without a loop. */
const char *cost_describe_loop(arena *a, const cost_line *line);
/* Lines on the whole frame. */
const char *cost_summarize(const cost_report *report);
void cost_print(FILE *out, const cost_report *report);
json_t *cost_to_json(const cost_report *report);

static inline double cost_idle_share(const cost_line *line)
{
    return line->work > 0 ? 1 - line->useful_work / line->work : 0;
}
