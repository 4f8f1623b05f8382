/* Addressing-mode folding: moves a constant that is added to an address or offset into the access's
 * immediate, which the CPU adds for free.
 *
 *   load p, (iadd i, 16), 4   ->   load p, i, 20
 *
 * An offset must not be negative, so range analysis has to prove that `i` is not.
 */
#include "passes/analysis/loops/bounds_walk.h"
#include "passes/passes.h"

static bool fold_term(ir_function *fn, ir_instr *access, unsigned index, const pass_bounds_table *table)
{
    const ir_instr *sum = ir_source(access, index), *term = sum;
    bool is_offset = index == 1;
    ir_instr *rest;
    if (sum->op == IR_OP_IADD && ir_is_const(ir_source(sum, 1))) {
        rest = ir_source(sum, 0);
        term = ir_source(sum, 1);
    } else if (is_offset && ir_is_const(sum) && pass_bits(sum)) {
        rest = ir_constant(fn, IR_I32, (ir_value){0});
    } else {
        return false;
    }
    if ((pass_integer)pass_bits(term) + access->imm[0] > INT32_MAX ||
        (is_offset && pass_known_bounds(table, rest, PASS_SIGNED).low < 0))
        return false;
    access->imm[0] += (uint32_t)pass_bits(term);
    ir_set_source(access, index, rest);
    return true;
}

static bool visit(ir_function *fn, ir_instr *instr, const pass_bounds_table *table)
{
    if (instr->op != IR_OP_LOAD && instr->op != IR_OP_STORE)
        return false;
    bool progress = fold_term(fn, instr, 0, table);
    return fold_term(fn, instr, 1, table) || progress;
}

bool pass_fold_offsets(ir_function *fn)
{
    return pass_walk_bounds(fn, visit);
}
