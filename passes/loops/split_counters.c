/* Splits a varying induction variable with a uniform step into its varying start and a uniform counter.
 *
 *   i = id; loop { a[i]; i += 64 }   ->   n = 0; loop { a[id + n]; n += 64 }
 *
 * The lowering can then see that the address is an affine value (jit/lower/affine.h), which it cannot see
 * through a phi. And a barrier in the loop spills one number for the wave instead of one for each lane.
 */
#include "passes/passes.h"

static bool is_uniform_step(const ir_instr *value)
{
    return value->op == IR_OP_IADD &&
           (ir_source(value, 0)->divergence == IR_UNIFORM || ir_source(value, 1)->divergence == IR_UNIFORM);
}

/* Which source of such a sum is the step. */
static unsigned step_index(const ir_instr *sum)
{
    return ir_source(sum, 1)->divergence == IR_UNIFORM;
}

static const ir_instr *before_step(const ir_instr *sum)
{
    return ir_source(sum, !step_index(sum));
}

static bool split(ir_function *fn, ir_instr *loop, ir_instr *phi)
{
    ir_instr *repeat = ir_body(loop)->last, *start = ir_phi_source(phi, loop);
    const ir_instr *root = ir_phi_source(phi, repeat);
    while (is_uniform_step(root))
        root = before_step(root);
    if (root != phi || phi->type != IR_I32 || start->divergence == IR_UNIFORM)
        return false;

    ir_builder b = ir_builder_before(fn, repeat);
    ir_instr *counter = ir_add_phi(fn, &loop->control->header, phi->type), *next = counter;
    for (const ir_instr *sum = ir_phi_source(phi, repeat); sum != phi; sum = before_step(sum))
        next = ir_iadd(&b, next, ir_source(sum, step_index(sum)));
    ir_set_phi_source(counter, repeat, next);
    b.cursor = ir_at_start(ir_body(loop));
    ir_instr *value = ir_iadd(&b, start, counter);
    value->divergence = phi->divergence;
    ir_replace(phi, value);
    return true;
}

bool pass_split_counters(ir_function *fn)
{
    bool progress = false;
    pass_instrs phis = pass_list_phis(fn);
    array_foreach (phi, &phis) {
        ir_instr *loop = (*phi)->join->construct;
        if ((*phi)->join == &loop->control->header && ir_body(loop)->last->op == IR_OP_REPEAT)
            progress |= split(fn, loop, *phi);
    }
    return progress;
}
