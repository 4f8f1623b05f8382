/* Partial loop unrolling, for a loop with an exact trip count that is too long to unroll fully. Several
 * iterations share one exit test:
 *
 *   loop { if i == 10 break; a }   ->   loop { a; a; if i == 10 break; a; a }
 *
 * The test stays only in the copy where the count runs out. The remainder, here 10 % 4, is then the part
 * of the last pass that comes before the test, so no remainder loop is needed. This pays only for a tiny
 * body, and is otherwise done only on the author's hint.
 */
#include "passes/loops/copy.h"
#include "passes/loops/report.h"

enum {
    TINY_SHARE = 16, /* a tiny body costs at most the unroll budget divided by this */
    TINY_FACTOR = 4,
    HINT_BUDGETS = 4,
    HINT_FACTOR = 8,
    SHADER_BUDGETS = 8, /* once a shader has grown by this many budgets, only hints are followed */
};

/* The number of copies, or 1 to leave the loop alone. */
static uint64_t choose_factor(const ir_instr *loop, const pass_runner *runner)
{
    const loop_info *info = loop->control->loop_info;
    uint64_t budget = runner->target->unroll_budget, factor = 1;
    if (!info || !info->limit || !loop_is_exact(info->limit->range) || (loop->flags & IR_DONT_UNROLL))
        return 1;
    if (loop->flags & IR_UNROLL)
        factor = MIN(HINT_FACTOR, budget * HINT_BUDGETS / MAX(info->cost, info->size));
    else if (info->exits.count == 1 && info->cost * TINY_SHARE <= budget &&
             runner->unrolled <= budget * SHADER_BUDGETS)
        factor = TINY_FACTOR;
    return factor > 1 && info->last.latest / 2 >= factor ? factor : 1;
}

static void unroll_by(ir_function *fn, ir_instr *loop, uint64_t factor)
{
    const loop_info *info = loop->control->loop_info;
    loop_copier c = loop_copier_begin(fn, loop);
    for (uint64_t n = 0; n < factor; n++) {
        loop_copy_iteration(&c);
        if (n != info->last.latest % factor)
            loop_skip_exit(&c, info->limit);
    }
    ir_instr *repeat = loop_repeat(loop);
    for (unsigned i = 0; i < repeat->source_count; i++)
        ir_set_source(repeat, i, c.carried[i]);
    ir_clear_block(ir_extract_range(fn, (ir_range){c.original, repeat}));
    loop->flags = IR_DONT_UNROLL;
}

bool pass_unroll_partially(ir_function *fn, pass_runner *runner)
{
    bool progress = false;
    ir_foreach_loop_inner_first (loop, fn) {
        uint64_t factor = choose_factor(loop, runner);
        if (factor == 1)
            continue;
        const loop_info *info = loop->control->loop_info;
        loop_note(runner, loop, LOOP_PARTLY_UNROLLED, "%u iterations share one test, with a remainder of %u",
                  (unsigned)factor, (unsigned)(info->last.latest % factor));
        runner->unrolled += (factor - 1) * info->cost;
        loop_forget_enclosing(loop);
        unroll_by(fn, loop, factor);
        progress = true;
    }
    return progress;
}
