/* Subgroup operations on a GPU: ballots, shuffles, reductions and scans, built from the back end's 32-bit
 * cross-lane moves. Inactive lanes first get the value that the IR defines for them, and then the whole
 * wave takes part. Reductions and scans are butterfly networks. */
#include "ir/shader/wave.h"

#include "jit/gpu/common/backend.h"

/* Where a lane reads from: the lane at `index`, or if that is NULL, the neighbouring block of `block_size`
 * lanes. */
typedef struct route {
    LLVMValueRef index;
    bool is_uniform;
    unsigned block_size;
} route;

static LLVMValueRef move_word(gpu_lowering *g, LLVMValueRef word, route from)
{
    return from.index ? g->backend->shuffle(g, word, from.index, from.is_uniform)
                      : g->backend->swap_blocks(g, word, from.block_size);
}

static LLVMValueRef move(jit_lowering *l, LLVMValueRef x, ir_type type, route from)
{
    unsigned count = ir_type_bits(type) / 32;
    LLVMValueRef words = LLVMBuildBitCast(l->builder, x, LLVMVectorType(gpu_int(l), count), "");
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef word = LLVMBuildExtractElement(l->builder, words, jit_i32(l, i), "");
        words =
            LLVMBuildInsertElement(l->builder, words, move_word(gpu_of(l), word, from), jit_i32(l, i), "");
    }
    return LLVMBuildBitCast(l->builder, words, LLVMTypeOf(x), "");
}

static LLVMValueRef active_or(const jit_lowering *l, const ir_instr *value, LLVMValueRef otherwise)
{
    LLVMValueRef x = jit_scalar(l, value, 0);
    return l->all_active ? x : jit_select(l, jit_exec(l, 0), x, otherwise);
}

void gpu_lower_ballot(jit_lowering *l, const ir_instr *instr)
{
    LLVMTypeRef type = jit_int_type(l, 64);
    LLVMValueRef bits = instr->imm[0]
                            ? LLVMConstNull(type)
                            : jit_mask_bits(l, active_or(l, ir_source(instr, 0), gpu_bool(l, false)));
    gpu_define(l, instr, LLVMBuildZExtOrBitCast(l->builder, bits, type, ""));
}

void gpu_lower_shuffle(jit_lowering *l, const ir_instr *instr)
{
    const ir_instr *lane = ir_source(instr, 1);
    LLVMValueRef x = active_or(l, ir_source(instr, 0), LLVMConstNull(jit_type(l, instr->type, JIT_SCALAR)));
    LLVMValueRef index =
        LLVMBuildAnd(l->builder, jit_scalar(l, lane, 0), jit_i32(l, gpu_of(l)->wave_size - 1), "");
    gpu_define(l, instr, move(l, x, instr->type, (route){index, lane->divergence == IR_UNIFORM, 0}));
}

static LLVMValueRef combine(const jit_lowering *l, const ir_instr *instr, LLVMValueRef left,
                            LLVMValueRef right)
{
    ir_instr binary = {.op = ir_combiner_op(instr->imm[0]), .type = instr->type, .source_count = 2};
    return jit_emit_alu(l, &binary, JIT_SCALAR, (LLVMValueRef[3]){left, right});
}

/* At each level of the tree, every lane holds the total of its subtree. */
void gpu_lower_wave_arithmetic(jit_lowering *l, const ir_instr *instr)
{
    LLVMValueRef identity = LLVMConstBitCast(jit_const_int(jit_int_type(l, ir_type_bits(instr->type)),
                                                           ir_combiner_identity(instr->imm[0], instr->type)),
                                             jit_type(l, instr->type, JIT_SCALAR));
    LLVMValueRef total = active_or(l, ir_source(instr, 0), identity),
                 prefix = instr->imm[1] ? identity : total;
    LLVMValueRef lane = gpu_of(l)->backend->lane_id(l);
    bool commutes = ir_ops[ir_combiner_op(instr->imm[0])].traits & IR_COMMUTES;
    for (unsigned size = 1; size < ir_cluster_size(instr, gpu_of(l)->wave_size); size *= 2) {
        LLVMValueRef other = move(l, total, instr->type, (route){.block_size = size});
        LLVMValueRef is_upper =
            LLVMBuildIsNotNull(l->builder, LLVMBuildAnd(l->builder, lane, jit_i32(l, size), ""), "");
        if (instr->op == IR_OP_SCAN)
            prefix = jit_select(l, is_upper, combine(l, instr, other, prefix), prefix);
        LLVMValueRef joined = combine(l, instr, other, total);
        total = commutes ? joined : jit_select(l, is_upper, joined, combine(l, instr, total, other));
    }
    gpu_define(l, instr, instr->op == IR_OP_SCAN ? prefix : total);
}
