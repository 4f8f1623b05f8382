/* The reference definitions of reductions, scans and memory accesses. A reduction is a balanced binary
 * tree, whose order every target must follow, since float addition is not associative. */
#include "ir/eval/interp_wave.h"

#include "ir/eval/eval.h"
#include "ir/shader/wave.h"
#include "ir/signature.h"

static uint64_t combine(const ir_instr *instr, uint64_t left, uint64_t right)
{
    return ir_eval_scalar(ir_combiner_op(instr->imm[0]), instr->type, instr->type,
                          (uint64_t[3]){left, right});
}

void ir_eval_wave_arithmetic(const ir_instr *instr, unsigned width, ir_lane_mask active, uint64_t *values)
{
    uint64_t identity = ir_combiner_identity(instr->imm[0], instr->type);
    uint64_t totals[IR_MAX_WIDTH]; /* of each subtree, at its first lane */
    for (unsigned lane = 0; lane < IR_MAX_WIDTH; lane++) {
        totals[lane] = active >> lane & 1 ? values[lane] : identity;
        values[lane] = instr->imm[1] ? identity : totals[lane];
    }
    unsigned size = 1;
    for (; size < ir_cluster_size(instr, width); size *= 2) {
        for (unsigned left = 0; left < width; left += 2 * size) {
            for (unsigned lane = left + size; instr->op == IR_OP_SCAN && lane < left + 2 * size; lane++)
                values[lane] = combine(instr, totals[left], values[lane]);
            totals[left] = combine(instr, totals[left], totals[left + size]);
        }
    }
    for (unsigned lane = 0; instr->op == IR_OP_REDUCE && lane < width; lane++)
        values[lane] = totals[lane & -size];
}

static uint64_t eval_atomic(const ir_instr *instr, void *address, uint64_t value, uint64_t expected)
{
    uint64_t old = 0;
    memcpy(&old, address, ir_type_size(instr->type));
    if (instr->imm[0] < IR_COMBINE_EXCHANGE)
        value = combine(instr, old, value);
    if (instr->imm[0] != IR_COMBINE_COMPARE_EXCHANGE || old == expected)
        memcpy(address, &value, ir_type_size(instr->type));
    return old;
}

/* Every supported CPU is little-endian, so a component's first bytes are its low ones. */
void ir_eval_access(const ir_instr *instr, uint8_t *memory, uint64_t offset, const ir_value *data,
                    ir_value *result)
{
    ir_type type = ir_data_type(instr);
    size_t size = ir_type_bits(type) / 8;
    if (instr->type && ir_has_trait(instr, IR_WRITES)) {
        result->bits[0] = eval_atomic(instr, memory + (offset & -size), data[0].bits[0], data[1].bits[0]);
        return;
    }
    for (size_t i = 0; i < ir_type_count(type); i++) {
        if (instr->type)
            memcpy(&result->bits[i], memory + offset + i * size, size);
        else
            memcpy(memory + offset + i * size, &data[0].bits[i], size);
    }
}
