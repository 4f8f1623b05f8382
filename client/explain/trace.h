/* A trace: the events at one pixel or compute invocation, each with its shader's steps as a tree. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "base/string_list.h"
#include "client/explain/observation.h"

/* Steps are listed in the order that they ran. A call, a loop and a round of a loop hold the steps up to
 * their `end`. */
typedef struct trace_step {
    const observe_site *site;
    const uint32_t *words;
    const struct trace_step *parent; /* NULL at the top */
    uint32_t end;                    /* the index after its last inner step */
    uint32_t round;                  /* of a round, from 1; of a loop, how many it had */
} trace_step;

typedef struct trace_event {
    const observed_event *source;
    ARRAY(trace_step) steps;
    const trace_step *first_nan; /* where one was made, or else first seen; or NULL */
} trace_event;

typedef struct trace {
    observation *observation;
    ARRAY(trace_event) events;

    /* From trace_compare. */
    const char *parting;            /* says where another run parts from this one; or NULL */
    const trace_step *parting_step; /* may be NULL even so */
} trace;

/* A step's values, by the groups of observe_kind. */
typedef struct trace_values {
    double numbers[OBSERVE_MAX_WORDS];
    char types[OBSERVE_MAX_WORDS];
    unsigned count, group_count;
    unsigned starts[2 * OBSERVE_MAX_WORDS + 1]; /* of each group, and then the count */
} trace_values;

/* trace.c */

trace trace_build(observation *o);
trace_values trace_values_of(const trace_step *step);
/* The traced pixel, from the top left, or the invocation. */
void trace_place(const trace *t, uint32_t place[3]);
/* What the pixel holds in the end. False if nothing is known of it. */
bool trace_color(const trace *t, double color[4]);

/* trace_compare.c: finds the first step at which `other`, a run under the named profile, parts from `t`. */
void trace_compare(trace *t, const trace *other, const char *other_name);

/* trace_text.c */

extern const char *const trace_outcomes[];

/* The step's name, with its indices filled in. */
const char *trace_name(arena *a, const trace_step *step);
/* Such as `uv = (0.5, 0.25)`, with so many significant digits, or 0 for the usual number. */
const char *trace_describe_step(arena *a, const trace_step *step, int digits);
/* `file:line`, and the calls and rounds that led there. */
const char *trace_describe_place(arena *a, const trace_step *step);
/* Lines that say which primitive it is, what became of it, and the colours before and after. */
const char *trace_describe_event(const trace *t, const trace_event *e);
/* Lines on the pixel's colour, the first NaN and the parting. */
const char *trace_summarize(const trace *t);
/* Long loops are folded, but for those whose lines are in `opened`, which may also hold "all". */
void trace_print(FILE *out, const trace *t, const string_list *opened);

/* trace_json.c */
json_t *trace_to_json(const trace *t);
