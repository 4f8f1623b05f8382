/* The compiler's pipeline: the stages of passes that a shader goes through. Call these functions in
 * ir_try. */
#pragma once

#include "base/error.h"
#include "ir/ir.h"

/* What the passes need to know of the machine. */
typedef struct pass_target {
    bool has_fma;             /* without it, `ffma` is expanded */
    bool has_half_conversion; /* without it, conversions between f16 and f32 are expanded */
    bool has_approximations;  /* its own frsqrt, fsin, fcos, fexp2 and flog2 are used, with other bits */
    bool has_power;           /* and its own fpow */
    bool has_cheap_multiply;  /* an integer multiply-add costs what an add does, so strength is not reduced */
    bool runs_waves_in_turn;  /* so a fragment shader's waves can share a table, as below */
    unsigned unroll_budget;   /* the unit of the limits on growth by unrolling, in plain ops */
    /* Each loop's own limit is 2 to this power times as high, where its only motive is its overhead or what
     * folds. A GPU computes what is uniform on its vector units too, so it gains more than a CPU. */
    unsigned unroll_boost;
} pass_target;

/* pass_share_arrays and pass_fission give a fragment shader shared memory of up to this size. The waves that
 * share it must have the same descriptors and push constants, and its header must be zeroed before the first.
 */
enum {
    PASS_TABLE_SIZE = 32 << 10,
    PASS_TABLE_HEADER = 64,
};

/* Takes a freshly read module, and leaves one function with no calls or globals, in SSA form, with scalar
 * arithmetic. It also makes every choice that affects results (the traits of the module's profile, and NaN
 * bits), the same way for every target. All later passes preserve values exactly. */
bool pass_prepare(ir_module *module, tw_error *error);

/* Optimizes a prepared shader. */
bool pass_optimize(ir_module *module, const pass_target *target, tw_error *error);

/* For the CPU: flags the loops of an optimized shader that must poll the watchdog, so that
 * TILEWAVE_TIMEOUT can end them. */
bool pass_watch(ir_module *module, tw_error *error);

/* False if an optimized shader has too many instructions for pass_finish. */
bool pass_check_expanded_size(const ir_module *shader, const pass_target *target, tw_error *error);

/* Readies a kernel for lowering: an optimized shader with fixed function built around it, or any other single
 * function without calls. It promotes locals, scalarizes, expands what the target lacks (f16
 * arithmetic always), cleans up, hoists invariants, and leaves divergence analysis valid. Afterwards only
 * memory ops, `vec` and `extract` have vector operands or results, and the only ops that see an f16 are
 * those, `bitcast`, `select`, phis and, where the target has it, `fconvert` to and from f32. */
bool pass_finish(ir_module *module, const pass_target *target, tw_error *error);
