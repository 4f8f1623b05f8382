/* The reference interpreter: with eval.h, the definition of what every op means. It is plain and slow. */
#pragma once

#include "base/thread/watchdog.h"
#include "ir/ir.h"

/* Runs an op of "a shader's view of its pipeline" for one lane; the active lanes come in rising order.
 * In a workgroup, `lane` counts on through its waves.
 * `result` starts as zero. False if it does not support the op. */
typedef bool ir_pipeline_op(void *context, const ir_instr *instr, unsigned lane, const ir_value *sources,
                            ir_value *result);

typedef struct ir_region {
    const void *start;
    size_t size;
} ir_region;

/* One run of the entry function: a wave with all its lanes active, or a workgroup of waves that take turns
 * between barriers. */
typedef struct ir_wave {
    unsigned width;         /* 1 to IR_MAX_WIDTH */
    const uint64_t *params; /* `param` N is the low bits of params[N] */
    size_t param_count;
    uint64_t step_limit; /* on the instructions that the wave runs; 0 for none */

    /* Where `load` and `store` may go, besides the module's tables. With no regions, anywhere. */
    const ir_region *regions;
    size_t region_count;

    ir_pipeline_op *pipeline; /* may be NULL */
    void *context;
    /* For each lane, a hash that its volatile loads and stores go into, in order; or NULL. The lanes are kept
     * apart because the two sides of a divergent branch may run in either order. */
    uint64_t *volatile_trace;

    unsigned invocations; /* in the workgroup; 0 for one whole wave */
    /* The alarm that every loop polls, or NULL. The source locations that it receives are in the module's
     * scratch arena. */
    watchdog_alarm *alarm;
} ir_wave;

/* Runs a valid module, which it does not change. It needs no ir_try, except with an alarm. False if the
 * wave passes a limit, leaves its regions, or meets a parameter or pipeline op that it was not given. */
bool ir_interpret(const ir_module *module, const ir_wave *wave, tw_error *error);
