/* The wide interpreter's routines: the ops that touch memory or cross lanes, and the arithmetic that has no
 * handler. Each comment lists the words of a call's sources. A "pair" is a value's low word and then its
 * high one, and "mask" is the execution mask, which always has a lane set. */
#pragma once

#include "jit/wide/run/bytecode.h"

/* The first sources of a memory access. A store's or an atomic's data follow them. */
enum {
    WIDE_ACCESS_MASK,
    WIDE_ACCESS_ADDRESS, /* a pair */
    WIDE_ACCESS_OFFSET = WIDE_ACCESS_ADDRESS + 2,
    WIDE_ACCESS_DATA
};

/* A load or a store moves one `type` at address + offset + imm[0], and touches nothing in an inactive lane.
 * These two access a component at a time, so they also serve a volatile access. If the results are uniform,
 * the load runs once. */
wide_routine wide_load, wide_store;
/* Quicker loads, with varying results. The second needs an address that is the same across each quad. */
wide_routine wide_gather, wide_load_per_quad;
/* `load_quad` and `store_quad`. The store's mask may be empty. */
wide_routine wide_load_quad, wide_store_quad;
/* The data are the pairs of the value and of the expected value. imm[0] is the ir_combiner. */
wide_routine wide_atomic;
wide_routine wide_fence;
/* Sets imm[0] bytes to zero, at a uniform address pair. */
wide_routine wide_clear;
/* The uniform pairs of an ir_host_function and of its three arguments. */
wide_routine wide_invoke;

/* A componentwise `op`, on three pairs. `type` and `source_type` are those of ir_eval_scalar. */
wide_routine wide_evaluate;
/* `reduce` or `scan`, with their immediates: the mask and a pair. */
wide_routine wide_combine_lanes;

/* For the routines themselves. */

static inline uint32_t *wide_lane(wide_frame *frame, wide_operand operand, size_t lane)
{
    return (uint32_t *)((uint8_t *)frame + operand.offset + lane * operand.stride);
}

static inline uint64_t wide_get_pair(wide_frame *frame, const wide_operand *pair, size_t lane)
{
    return *wide_lane(frame, pair[0], lane) | (uint64_t)*wide_lane(frame, pair[1], lane) << 32;
}

/* Sets a call's one or two result words. */
static inline void wide_set_result(const wide_call *call, wide_frame *frame, size_t lane, uint64_t value)
{
    *wide_lane(frame, call->results[0], lane) = (uint32_t)value;
    if (call->result_count == 2)
        *wide_lane(frame, call->results[1], lane) = (uint32_t)(value >> 32);
}

/* The lanes for which a call must compute its results. */
static inline unsigned wide_result_lanes(const wide_call *call, const wide_frame *frame)
{
    return call->results[0].stride ? frame->width : 1;
}
