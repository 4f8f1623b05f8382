/* The cost model, for the passes that trade code size against speed, such as unrolling and if-conversion.
 * The unit is one plain op on one component. */
#include "passes/analysis/analyses.h"

enum {
    COST_MEMORY = 3,
    COST_DIVISION = 6,
    COST_MATH = 18,
    COST_TEXTURE = 80,
};

unsigned pass_cost(const ir_instr *instr)
{
    unsigned components = ir_type_count(instr->type);
    switch (instr->op) {
    case IR_OP_PARAM:
    case IR_OP_VEC:
    case IR_OP_EXTRACT:
    case IR_OP_BITCAST:
    case IR_OP_TABLE:
    case IR_OP_SCOPE:
    case IR_OP_REPEAT:
        return 0;
    case IR_OP_SAMPLE:
    case IR_OP_SAMPLE_LOD:
    case IR_OP_SAMPLE_GRAD:
    case IR_OP_GATHER:
    case IR_OP_FETCH:
    case IR_OP_FETCH_SAMPLE:
    case IR_OP_LOAD_IMAGE:
    case IR_OP_STORE_IMAGE:
        return COST_TEXTURE;
    case IR_OP_IF:
    case IR_OP_LOOP:
        return 2;
    default:
        break;
    }
    if (ir_has_trait(instr, IR_MATH))
        return components * COST_MATH;
    if (ir_has_trait(instr, IR_COSTLY))
        return components * COST_DIVISION;
    return components * (ir_has_trait(instr, IR_READS | IR_WRITES) ? COST_MEMORY : 1);
}
