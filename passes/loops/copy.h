/* Copying a loop's iterations, for full and partial unrolling. */
#pragma once

#include "passes/analysis/loops/loop.h"
#include "passes/passes.h"

/* The copies go at the start of the loop's own block, one after another, and still break from the loop. */
typedef struct loop_copier {
    ir_instr *loop;
    ir_instr *original; /* the first instruction of the block as it was */
    ir_builder b;
    ir_remap remap;     /* from the original to the latest copy */
    ir_instr **carried; /* the value of each header phi in the next copy; at first, the phi itself */
} loop_copier;

/* The loop must have a `repeat`. */
loop_copier loop_copier_begin(ir_function *fn, ir_instr *loop);
/* Copies an iteration, from its start up to `end`. */
void loop_copy_until(loop_copier *c, ir_instr *end);
/* Copies a whole iteration, without the `repeat`. */
void loop_copy_iteration(loop_copier *c);
/* In the latest copy, which is known not to take the exit, replaces its last condition by a constant. */
void loop_skip_exit(loop_copier *c, const loop_exit *exit);
/* In the latest copy, which is known to take the exit, resolves its branches. The code after the exit is then
 * unreachable and is deleted, with the original body and the `repeat`. */
void loop_take_exit(loop_copier *c, const loop_exit *exit);
/* Drops the analysis of the loops around one that has changed. */
void loop_forget_enclosing(const ir_instr *loop);
