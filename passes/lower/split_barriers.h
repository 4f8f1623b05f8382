/* Barriers, for a target whose waves take turns on one thread. */
#pragma once

#include "ir/ir.h"

/* The parameters of a function that has been split. */
enum {
    PASS_RESUME_PARAM, /* i32: 0 to start, or the number of the barrier to go on from */
    PASS_STATE_PARAM,  /* i64: the address of the wave's state */
};

/* Whether all the lanes of a wave come to each barrier together. Call it in ir_try. */
bool pass_barriers_are_uniform(ir_function *fn);

/* Makes each barrier of a prepared shader, which has no parameters, return from it. A wave's state begins
 * with an i32 for each lane, where a lane that stops at a barrier leaves that barrier's number, counted
 * from 1. A wave whose lanes keep `together` uses only the first of those. Returns the bytes of state for
 * each lane, or 0 for a shader with no barrier. Call it in ir_try. */
uint64_t pass_split_barriers(ir_function *fn, bool together);
