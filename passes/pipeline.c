/* The order of the passes. A shader goes through four stages:
 *
 *   pass_prepare    makes every choice that affects results
 *   pass_optimize   transforms loops
 *   pass_watch      flags the loops that must poll the watchdog's alarm, on the CPU only
 *   pass_finish     legalizes the whole kernel for its target
 *
 * Between the larger steps, clean_up iterates the scalar optimizations to a fixed point.
 */
#include "passes/pipeline.h"

#include "ir/clone.h"
#include "passes/passes.h"

enum {
    SURELY_SMALL_COST = 40000 /* in pass_cost's units, each of which expands to under ten instructions */
};

/* These limits keep the compile time linear for a shader that does not reach a fixed point. */
enum {
    CLEAN_UP_ROUNDS = 12,
    UNROLL_ROUNDS = 8,  /* each takes one level of a nest of loops */
    SHARING_ROUNDS = 3, /* each finds the arrays that are copied from those of the one before */
};

static void clean_up(pass_runner *r)
{
    bool progress = true;
    for (unsigned round = 0; progress && round < CLEAN_UP_ROUNDS; round++) {
        progress = pass_run(r, PASS_PROMOTE_LOCALS);
        progress |= pass_run(r, PASS_FOLD);
        progress |= pass_run(r, PASS_ALGEBRA);
        progress |= pass_run(r, PASS_CSE);
        progress |= pass_run(r, PASS_DEAD_CODE);
        progress |= pass_run(r, PASS_DEAD_CONTROL);
        progress |= pass_run(r, PASS_FLATTEN);
        pass_run(r, PASS_COMPACT);
    }
}

bool pass_prepare(ir_module *module, tw_error *error)
{
    pass_runner runner = pass_runner_begin(module, NULL, error), *r = &runner;
    pass_run(r, PASS_INLINE);
    pass_run(r, PASS_SCALARIZE);
    pass_run(r, PASS_SCALARIZE_PHIS);
    pass_run(r, PASS_PROMOTE_LOCALS);
    pass_run(r, PASS_NARROW_MEDIUMP);
    pass_run(r, PASS_REDUCE_ANGLES);
    pass_run(r, PASS_USE_RECIPROCALS);
    pass_run(r, PASS_CHOOSE_UNDEFINED);
    clean_up(r);
    pass_run(r, PASS_RELAX);
    clean_up(r);
    pass_run(r, PASS_FUSE);
    pass_run(r, PASS_FLUSH_DENORMALS);
    pass_run(r, PASS_CANONICALIZE_NANS);
    return pass_runner_end(r, "prepare");
}

static void share_uniform_work(pass_runner *r)
{
    for (unsigned round = 0; round < SHARING_ROUNDS && pass_run(r, PASS_SHARE_ARRAYS); round++) {
        clean_up(r);
        pass_run(r, PASS_HOIST);
    }
    if (pass_run(r, PASS_FISSION))
        clean_up(r);
}

bool pass_optimize_with(pass_runner *r)
{
    clean_up(r);
    pass_run(r, PASS_PEEL);
    clean_up(r);
    pass_run(r, PASS_HOIST);
    for (unsigned round = 0; round < UNROLL_ROUNDS && pass_run(r, PASS_UNROLL); round++) {
        clean_up(r);
        pass_run(r, PASS_HOIST);
    }
    if (!r->target->has_cheap_multiply)
        pass_run(r, PASS_REDUCE_STRENGTH);
    clean_up(r);
    pass_run(r, PASS_UNROLL_PARTIALLY);
    pass_run(r, PASS_HOIST);
    clean_up(r);
    if (r->target->runs_waves_in_turn && r->module->info.stage == IR_STAGE_FRAGMENT)
        share_uniform_work(r);
    return pass_runner_end(r, "optimize");
}

bool pass_optimize(ir_module *module, const pass_target *target, tw_error *error)
{
    pass_runner runner = pass_runner_begin(module, target, error);
    return pass_optimize_with(&runner);
}

/* A compute kernel spends much of its time on address arithmetic, and range analysis can bound most of its
 * indices. */
static void simplify_indices(pass_runner *r)
{
    pass_run(r, PASS_APPLY_BOUNDS);
    clean_up(r);
    pass_run(r, PASS_APPLY_BOUNDS);
    pass_run(r, PASS_GATHER_CONSTANTS);
    clean_up(r);
    pass_require(r, PASS_LOOPS);
    pass_run(r, PASS_FOLD_OFFSETS);
    pass_run(r, PASS_MERGE_LOADS);
}

bool pass_watch(ir_module *module, tw_error *error)
{
    pass_runner runner = pass_runner_begin(module, NULL, error);
    pass_run(&runner, PASS_WATCH_LOOPS);
    return pass_runner_end(&runner, "watch");
}

/* Runs the expansions that make the function largest. The runner fails if the result is over the size
 * limit. */
static void expand(pass_runner *r)
{
    pass_run(r, PASS_INLINE);
    pass_run(r, PASS_SPLIT_PHIS);
    pass_run(r, PASS_SCALARIZE);
    clean_up(r);
    pass_run(r, PASS_ROLL_COPIES);
    pass_run(r, PASS_EXPAND_HALF);
    pass_run(r, PASS_EXPAND_MATH);
}

bool pass_check_expanded_size(const ir_module *shader, const pass_target *target, tw_error *error)
{
    uint64_t cost = 0;
    ir_foreach_nested (instr, ir_entry(shader)->root)
        cost += MAX(pass_cost(instr), 1);
    if (cost < SURELY_SMALL_COST)
        return true;
    pass_runner runner =
        pass_runner_begin(ir_clone_module(shader->arena, shader->scratch, shader), target, error);
    expand(&runner);
    return pass_runner_end(&runner, "size");
}

bool pass_finish(ir_module *module, const pass_target *target, tw_error *error)
{
    pass_runner runner = pass_runner_begin(module, target, error), *r = &runner;
    expand(r);
    clean_up(r);
    pass_run(r, PASS_AVOID_DIVISION);
    pass_run(r, PASS_EXPAND_FMA);
    if (module->info.loops_over_workgroup)
        simplify_indices(r);
    else
        pass_run(r, PASS_FOLD_OFFSETS);
    pass_run(r, PASS_HOIST);
    clean_up(r);
    pass_require(r, PASS_DIVERGENCE);
    return pass_runner_end(r, "finish");
}
