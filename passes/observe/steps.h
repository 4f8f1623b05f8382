/* The steps of observe_read_shader, in the order that it runs them. */
#pragma once

#include "passes/instrument/copy.h"
#include "passes/loops/report.h"
#include "passes/observe/observe.h"

/* flow.c: adds the observations of loops, samples and discards to a function that has just been read. */
void observe_add_flow(ir_function *fn, ir_observations *o);

/* select.c: each takes a function whose calls are inlined. */

/* Turns the observations of the requested line and name into those of a shown value, and removes the other
 * assignments and reads. Only the sites of that line keep their line number. */
void observe_choose_shown(ir_function *fn, const observe_request *request, ir_observations *o);
/* Limits the steps to the traced invocation, and gives the other observations the values that say whose they
 * are. */
void observe_identify(ir_function *fn, const observe_request *request, const ir_observations *o);
/* Makes the quads other than the traced pixel's skip a scope. */
void observe_skip_other_quads(ir_function *fn, ir_instr *scope, const observe_request *request);
/* Adds the pixel's x and y to an `observe`. */
void observe_add_pixel(ir_function *fn, ir_instr *observe);

/* flow.c and work.c: these take a prepared shader. */

void observe_add_outputs(ir_function *fn, ir_observations *o);
void observe_count_work(ir_function *fn, const loop_report *loops, ir_observations *o);
