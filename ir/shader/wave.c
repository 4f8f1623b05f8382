/* The op and the identity element of each combiner, and small builders for subgroup operations. */
#include "ir/shader/wave.h"

#include <math.h>

#include "ir/float.h"

ir_op ir_combiner_op(ir_combiner combiner)
{
    static const ir_op ops[IR_COMBINE_EXCHANGE] = {
        [IR_COMBINE_IADD] = IR_OP_IADD, [IR_COMBINE_IMUL] = IR_OP_IMUL, [IR_COMBINE_IMIN] = IR_OP_IMIN,
        [IR_COMBINE_IMAX] = IR_OP_IMAX, [IR_COMBINE_UMIN] = IR_OP_UMIN, [IR_COMBINE_UMAX] = IR_OP_UMAX,
        [IR_COMBINE_AND] = IR_OP_AND,   [IR_COMBINE_OR] = IR_OP_OR,     [IR_COMBINE_XOR] = IR_OP_XOR,
        [IR_COMBINE_FADD] = IR_OP_FADD, [IR_COMBINE_FMUL] = IR_OP_FMUL, [IR_COMBINE_FMIN] = IR_OP_FMIN,
        [IR_COMBINE_FMAX] = IR_OP_FMAX,
    };
    return ops[combiner];
}

uint64_t ir_combiner_identity(ir_combiner combiner, ir_type type)
{
    unsigned bits = ir_type_bits(type);
    switch (combiner) {
    case IR_COMBINE_IMUL:
        return 1;
    case IR_COMBINE_IMIN:
        return bit_mask(bits - 1);
    case IR_COMBINE_IMAX:
        return bit_mask(bits - 1) + 1;
    case IR_COMBINE_UMIN:
    case IR_COMBINE_AND:
        return bit_mask(bits);
    case IR_COMBINE_FMUL:
        return ir_float_encode(1, bits);
    case IR_COMBINE_FMIN:
        return ir_float_encode(INFINITY, bits);
    case IR_COMBINE_FMAX:
        return ir_float_encode(-INFINITY, bits);
    default:
        return 0;
    }
}

unsigned ir_cluster_size(const ir_instr *instr, unsigned width)
{
    return instr->op == IR_OP_REDUCE && instr->imm[1] ? MIN(instr->imm[1], width) : width;
}

const ir_derivative *ir_derivative_lanes(ir_op op)
{
    static const ir_derivative patterns[] = {
        {{0, 0, 0, 0}, {1, 1, 1, 1}}, /* in the order of the ops */
        {{0, 0, 0, 0}, {2, 2, 2, 2}},
        {{0, 0, 2, 2}, {1, 1, 3, 3}},
        {{0, 1, 0, 1}, {2, 3, 2, 3}},
    };
    return &patterns[op - IR_OP_DDX_COARSE];
}

bool ir_observes_wave(const ir_module *module)
{
    array_foreach (fn, &module->functions) {
        ir_foreach_nested (instr, (*fn)->root) {
            if (ir_has_trait(instr, IR_WAVE) || (instr->op == IR_OP_FENCE && instr->imm[0] == IR_SCOPE_WAVE))
                return true;
        }
    }
    return false;
}

ir_instr *ir_ballot(ir_builder *b, ir_instr *condition, unsigned word)
{
    ir_instr *ballot = ir_emit(b, IR_OP_BALLOT, IR_I64, condition);
    ballot->imm[0] = word;
    return ballot;
}

ir_instr *ir_lowest_bit(ir_builder *b, ir_instr *bits)
{
    return ir_uconvert(b, IR_I32, ir_clz(b, ir_bit_reverse(b, bits)));
}
