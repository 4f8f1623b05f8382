/* Loop-invariant code motion (LICM): moves each pure value out of all the loops that it does not depend
 * on. A kernel is a loop over waves, so this also takes a draw's uniform work out of the pixel loop.
 *
 *   loop { if c { x = fmul a, b; ... } }   ->   x = fmul a, b; loop { if c { ... } }
 *
 * One walk in program order is enough, as a value can go out as far as the deepest of its sources. A pure
 * op that may fault, such as a load, leaves only the loops in which it is sure to run.
 */
#include "passes/loops/report.h"

/* A level is a number of enclosing loops. */
typedef struct hoister {
    const pass_runner *runner;
    unsigned *levels; /* by id */
    ir_instr *loops[IR_MAX_NESTING];
    bool progress;
} hoister;

typedef struct position {
    unsigned level;
    unsigned
        /* The level that is repeated; below `level` on a path that breaks out of loops, as such a path
         * runs only once. */
        repeated;
    unsigned certain; /* control gets here whenever it enters a loop at this level or a deeper one */
} position;

static unsigned best_level(const hoister *h, const ir_instr *instr, position at)
{
    if (!ir_is_pure(instr))
        return at.level;
    unsigned level = ir_can_speculate(instr) ? 0 : at.certain;
    for (unsigned i = 0; i < instr->source_count; i++)
        level = MAX(level, h->levels[ir_source(instr, i)->id]);
    return level < at.repeated ? level : at.level;
}

static void set_phi_levels(const hoister *h, const ir_join *join, unsigned level)
{
    array_foreach (phi, &join->phis)
        h->levels[(*phi)->id] = level;
}

static void hoist_from(hoister *h, ir_instr *construct, position outside)
{
    h->levels[construct->id] = outside.level;
    set_phi_levels(h, &construct->control->exit, outside.level);
    set_phi_levels(h, &construct->control->header, outside.level + 1);
    ir_foreach_block (block, construct) {
        position at = outside;
        if (construct->op == IR_OP_LOOP) {
            h->loops[at.level++] = construct;
            at.repeated = at.level;
        } else if (construct->op == IR_OP_IF) {
            at.certain = at.level;
        }
        if (block->last->op == IR_OP_BREAK)
            at.repeated = MIN(at.repeated, h->levels[block->last->join->construct->id]);

        ir_foreach_instr (instr, block) {
            if (ir_has_trait(instr, IR_CONSTRUCT)) {
                hoist_from(h, instr, at);
                at.certain = at.level;
                continue;
            }
            unsigned level = h->levels[instr->id] = best_level(h, instr, at);
            if (level < at.level) {
                ir_move(instr, ir_before(h->loops[level]));
                loop_note(h->runner, h->loops[at.level - 1], LOOP_HOISTED,
                          "some work is the same in each iteration");
                h->progress = true;
            }
        }
    }
}

bool pass_hoist(ir_function *fn, pass_runner *runner)
{
    hoister h = {.runner = runner, .levels = pass_side_table(fn, unsigned)};
    hoist_from(&h, fn->root, (position){0});
    return h.progress;
}
