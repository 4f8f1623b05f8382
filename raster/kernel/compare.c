/* Maps a VkCompareOp to an IR op by a table. The IR has no "greater" ops, so those are "less" with the
 * operands swapped. */
#include "raster/kernel/compare.h"

ir_instr *raster_compare(ir_builder *b, VkCompareOp op, ir_instr *x, ir_instr *y)
{
    static const struct {
        ir_op of_integers, of_floats;
        bool swapped;
    } tests[] = {
        [VK_COMPARE_OP_LESS] = {IR_OP_ILT, IR_OP_FLT},
        [VK_COMPARE_OP_EQUAL] = {IR_OP_IEQ, IR_OP_FEQ},
        [VK_COMPARE_OP_LESS_OR_EQUAL] = {IR_OP_ILE, IR_OP_FLE},
        [VK_COMPARE_OP_GREATER] = {IR_OP_ILT, IR_OP_FLT, .swapped = true},
        [VK_COMPARE_OP_NOT_EQUAL] = {IR_OP_INE, IR_OP_FNE},
        [VK_COMPARE_OP_GREATER_OR_EQUAL] = {IR_OP_ILE, IR_OP_FLE, .swapped = true},
    };
    if (op == VK_COMPARE_OP_NEVER || op >= VK_COMPARE_OP_ALWAYS)
        return ir_bool(b, op != VK_COMPARE_OP_NEVER);
    return ir_alu(b, x->type == IR_F32 ? tests[op].of_floats : tests[op].of_integers,
                  tests[op].swapped ? y : x, tests[op].swapped ? x : y, NULL);
}
