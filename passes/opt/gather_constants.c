/* Reassociation of integer indices: moves constant terms to the outermost addition. Neighbouring accesses
 * then share the rest of the expression, and fold_offsets absorbs the constants.
 *
 *   iadd (shl (iadd k, 1), 6), base   ->   iadd (iadd (shl k, 6), base), 64
 */
#include "passes/passes.h"

static bool adds_constant(const ir_instr *value)
{
    return value->op == IR_OP_IADD && ir_is_const(ir_source(value, 1));
}

static ir_instr *variable_part(ir_instr *value)
{
    return adds_constant(value) ? ir_source(value, 0) : value;
}

static uint32_t constant_part(const ir_instr *value)
{
    return adds_constant(value) ? (uint32_t)pass_bits(ir_source(value, 1)) : 0;
}

static ir_instr *gather(ir_builder *b, ir_instr *instr, const void *context)
{
    (void)context;
    ir_op op = instr->op;
    bool adds = op == IR_OP_IADD || op == IR_OP_ISUB;
    if (instr->type != IR_I32 || (!adds && op != IR_OP_IMUL && op != IR_OP_SHL))
        return NULL;
    ir_instr *x = ir_source(instr, 0), *y = ir_source(instr, 1);
    if (!adds_constant(x) && !adds_constant(y))
        return NULL;
    if (!ir_is_const(y)) {
        if (!adds)
            return NULL;
        uint32_t term = constant_part(x) + (op == IR_OP_IADD ? constant_part(y) : -constant_part(y));
        return ir_iadd(b, ir_alu(b, op, variable_part(x), variable_part(y), NULL), ir_i32(b, term));
    }
    uint32_t operand = (uint32_t)pass_bits(y), term = constant_part(x);
    if (adds)
        return ir_iadd(b, variable_part(x), ir_i32(b, term + (op == IR_OP_IADD ? operand : -operand)));
    term = op == IR_OP_IMUL ? term * operand : term << operand % 32;
    return ir_iadd(b, ir_alu(b, op, variable_part(x), y, NULL), ir_i32(b, term));
}

bool pass_gather_constants(ir_function *fn)
{
    return pass_rewrite(fn, gather, NULL);
}
