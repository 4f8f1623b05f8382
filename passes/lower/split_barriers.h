/* Barrier splitting, which lets the waves of a workgroup take turns on one CPU thread. */
#pragma once

#include "ir/ir.h"

/* The parameters of a function that has been split. */
enum {
    PASS_RESUME_PARAM, /* i32: the resume point, which is 0 to start, or the barrier to resume after */
    PASS_STATE_PARAM,  /* i64: the address of the wave's state */
};

/* Whether every barrier is in uniform control flow, so that all the lanes of a wave reach it together.
 * Call it in ir_try. */
bool pass_barriers_are_uniform(ir_function *fn);

/* Makes a prepared shader, which has no parameters, return at each barrier. A wave's state begins with an
 * i32 for each lane, in which a lane that stops at a barrier stores that barrier's number, counted from 1.
 * If the lanes are known to stay `together`, only the first of those is used. Returns the bytes of state
 * for each lane, or 0 for a shader with no barrier. Call it in ir_try. */
uint64_t pass_split_barriers(ir_function *fn, bool together);
