/* Full loop unrolling: replaces a loop whose trip count is known, or has a bound, by copies of its body.
 *
 *   loop { if i == 2 break; a[i] = x; if c break; i++ }   ->   scope { a[0] = x; if c break; a[1] = x }
 *
 * A loop's own overhead is small beside vector work, and every added op costs compile time. So the limit
 * on growth depends on the motive for unrolling. It is highest for the author's hint, then where a local
 * array can move to registers, then where much of the body folds to constants.
 */
#include <inttypes.h>

#include "passes/loops/copy.h"
#include "passes/loops/report.h"

typedef struct motive {
    const char *reason;
    /* In quarters of the target's budget: what one loop may grow by, and all of a shader's together. */
    unsigned loop_limit, shader_limit;
    bool is_boosted; /* by the target's unroll_boost */
} motive;

static const motive asked = {"its author asks for that", 64, 256, false};
static const motive frees_array = {"that moves a local array to registers", 32, 128, false};
static const motive folds = {"much of it then folds", 4, 32, true};
static const motive plain = {"it is small", 1, 32, true};

/* Copies that fold away still take time to make. This many instructions count as one op of growth. */
enum {
    COPIES_PER_OP = 16
};

typedef struct unroller {
    ir_function *fn;
    pass_runner *runner;
    bool *stuck; /* by id: the local arrays that must stay in memory, whatever is unrolled */
} unroller;

static uint64_t growth(const loop_info *info)
{
    if (info->last.latest > UINT32_MAX)
        return UINT64_MAX;
    return MAX((info->cost - info->constant_cost) * info->last.latest,
               info->size * info->last.latest / COPIES_PER_OP);
}

static uint64_t allowance(const unroller *u, unsigned quarters)
{
    return (uint64_t)u->runner->target->unroll_budget * quarters / 4;
}

static void find_stuck_arrays(const unroller *u)
{
    ir_foreach_loop_inner_first (loop, u->fn) {
        const loop_info *info = loop->control->loop_info;
        const motive *best = loop->flags & IR_UNROLL ? &asked : &frees_array;
        bool stays = (loop->flags & IR_DONT_UNROLL) || growth(info) > allowance(u, best->loop_limit);
        array_foreach (array, &info->arrays)
            u->stuck[array->local->id] |= stays || !array->only_by_counters;
    }
}

static const motive *find_motive(const unroller *u, const ir_instr *loop)
{
    const loop_info *info = loop->control->loop_info;
    if (loop->flags & IR_UNROLL)
        return &asked;
    array_foreach (array, &info->arrays) {
        if (!u->stuck[array->local->id])
            return &frees_array;
    }
    /* Folding is a motive only with an exact trip count. Otherwise every copy keeps its exit, which costs
     * a mask and a select for each phi. */
    return info->constant_cost * 4 >= info->cost && loop_is_exact(info->last) ? &folds : &plain;
}

/* Decides whether to unroll the loop, and records the reason for the loop report. */
static bool should_unroll(const unroller *u, const ir_instr *loop)
{
    const loop_info *info = loop->control->loop_info;
    const motive *why = find_motive(u, loop);
    pass_runner *runner = u->runner;
    uint64_t added = growth(info), limit = allowance(u, why->loop_limit)
                                           << (why->is_boosted ? runner->target->unroll_boost : 0);
    if (info->last.latest == 0) {
        loop_note(runner, loop, LOOP_UNROLLED, "it never repeats");
        return true;
    }
    if (loop->flags & IR_DONT_UNROLL) {
        loop_note(runner, loop, LOOP_KEPT, "its author asks for that");
    } else if (info->last.latest > UINT32_MAX) {
        loop_note(runner, loop, LOOP_KEPT, "its trip count has no bound that is low enough to unroll");
    } else if (added > limit) {
        loop_note(runner, loop, LOOP_KEPT, "unrolling would add %" PRIu64 " ops, over the limit of %" PRIu64,
                  added, limit);
    } else if (runner->unrolled + added > allowance(u, why->shader_limit)) {
        loop_note(runner, loop, LOOP_KEPT, "other loops have used up the shader's budget for unrolling");
    } else {
        loop_note(runner, loop, LOOP_UNROLLED, "%s", why->reason);
        runner->unrolled += added;
        return true;
    }
    return false;
}

static void unroll(ir_function *fn, ir_instr *loop)
{
    const loop_info *info = loop->control->loop_info;
    loop_copier c = loop_copier_begin(fn, loop);
    for (uint64_t n = 0; n < info->last.latest; n++) {
        loop_copy_iteration(&c);
        array_foreach (exit, &info->exits) {
            if (n < exit->range.earliest)
                loop_skip_exit(&c, exit);
        }
    }
    loop_copy_until(&c, info->limit->top->next);
    loop_take_exit(&c, info->limit);
}

bool pass_unroll(ir_function *fn, pass_runner *runner)
{
    unroller u = {fn, runner, pass_side_table(fn, bool)};
    find_stuck_arrays(&u);
    bool progress = false;
    ir_foreach_loop_inner_first (loop, fn) {
        if (!loop->control->loop_info || !should_unroll(&u, loop))
            continue;
        loop_forget_enclosing(loop);
        if (loop_repeat(loop))
            unroll(fn, loop);
        ir_tidy_construct(loop);
        progress = true;
    }
    return progress;
}
