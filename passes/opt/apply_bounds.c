/* Uses range analysis to simplify integer ops: drops a min or max that changes nothing, folds a comparison
 * that the bounds decide, and makes a signed op unsigned. This eliminates most bounds checks on array
 * indices.
 *
 *   loop { if k == 16 break; a[umin k, 15]; k += 1 }   ->   a[k]          idiv (and x, 255), 16   ->   udiv
 */
#include "passes/analysis/loops/bounds_walk.h"
#include "passes/passes.h"

static const ir_op unsigned_ops[IR_OP_COUNT] = {
    [IR_OP_IDIV] = IR_OP_UDIV,
    [IR_OP_IREM] = IR_OP_UREM,
    [IR_OP_ISHR] = IR_OP_USHR,
};

static ir_instr *simplify(ir_builder *b, const ir_instr *instr, const pass_bounds_table *table)
{
    ir_op op = instr->op;
    ir_instr *left = ir_source(instr, 0), *right = ir_source(instr, 1);
    bool is_signed = op != IR_OP_UMIN && op != IR_OP_UMAX && op != IR_OP_ULT && op != IR_OP_ULE;
    pass_bounds x = pass_known_bounds(table, left, is_signed), y = pass_known_bounds(table, right, is_signed);
    switch (op) {
    case IR_OP_IMIN:
    case IR_OP_UMIN:
        return x.high <= y.low ? left : y.high <= x.low ? right : NULL;
    case IR_OP_IMAX:
    case IR_OP_UMAX:
        return x.high <= y.low ? right : y.high <= x.low ? left : NULL;
    case IR_OP_ILT:
    case IR_OP_ULT:
        return x.high < y.low || x.low >= y.high ? ir_bool(b, x.high < y.low) : NULL;
    case IR_OP_ILE:
    case IR_OP_ULE:
        return x.high <= y.low || x.low > y.high ? ir_bool(b, x.high <= y.low) : NULL;
    default:
        return unsigned_ops[op] && x.low >= 0 && y.low >= 0 ? ir_alu(b, unsigned_ops[op], left, right, NULL)
                                                            : NULL;
    }
}

static bool visit(ir_function *fn, ir_instr *instr, const pass_bounds_table *table)
{
    if (!ir_has_trait(instr, IR_COMPONENTWISE) || instr->source_count != 2 ||
        ir_type_count(instr->type) > 1 || !ir_type_is_int(ir_source(instr, 0)->type))
        return false;
    ir_builder b = ir_builder_before(fn, instr);
    ir_instr *value = simplify(&b, instr, table);
    if (value)
        ir_replace(instr, value);
    return value;
}

bool pass_apply_bounds(ir_function *fn)
{
    return pass_walk_bounds(fn, visit);
}
