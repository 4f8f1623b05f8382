/* Applies one op to terms: emits it if there is a builder, and otherwise calls the evaluator. */
#include "ir/eval/formula.h"

#include "ir/eval/eval.h"
#include "ir/signature.h"

ir_term ir_term_constant(ir_builder *b, ir_type type, uint32_t bits)
{
    return b ? (ir_term){type, .instr = ir_const_bits(b, type, bits)} : (ir_term){type, .bits = bits};
}

ir_term ir_term_apply(ir_builder *b, ir_op op, const ir_term sources[3])
{
    unsigned count = sources[2].type ? 3 : sources[1].type ? 2 : 1;
    ir_type source_type = sources[count - 1].type, type = source_type;
    bool converts = !ir_letter_is_generic(ir_result_letter(op));
    if (ir_ops[op].traits & IR_COMPARES)
        type = IR_BOOL;
    else if (converts)
        type = source_type == IR_F32 ? IR_I32 : IR_F32;

    if (b) {
        ir_instr *values[] = {sources[0].instr, sources[1].instr, sources[2].instr};
        return (ir_term){type, .instr = ir_emit_array(b, op, type, count, values)};
    }
    uint64_t bits[] = {sources[0].bits, sources[1].bits, sources[2].bits};
    return (ir_term){type, .bits = (uint32_t)ir_eval_scalar(op, type, source_type, bits)};
}
