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

static unsigned word_count(const jit_lowering *l, LLVMValueRef x)
{
    return (unsigned)LLVMStoreSizeOfType(LLVMGetModuleDataLayout(l->module), LLVMTypeOf(x)) / 4;
}

static LLVMValueRef get_word(const jit_lowering *l, LLVMValueRef x, unsigned index)
{
    LLVMValueRef words = LLVMBuildBitCast(l->builder, x, LLVMVectorType(gpu_int(l), word_count(l, x)), "");
    return LLVMBuildExtractElement(l->builder, words, jit_i32(l, index), "");
}

static LLVMValueRef set_word(const jit_lowering *l, LLVMValueRef x, unsigned index, LLVMValueRef word)
{
    LLVMValueRef words = LLVMBuildBitCast(l->builder, x, LLVMVectorType(gpu_int(l), word_count(l, x)), "");
    return LLVMBuildBitCast(l->builder,
                            LLVMBuildInsertElement(l->builder, words, word, jit_i32(l, index), ""),
                            LLVMTypeOf(x), "");
}

static LLVMValueRef move(jit_lowering *l, LLVMValueRef x, route from)
{
    for (unsigned i = 0; i < word_count(l, x); i++)
        x = set_word(l, x, i, move_word(gpu_of(l), get_word(l, x, i), from));
    return x;
}

static LLVMValueRef active_or(const jit_lowering *l, LLVMValueRef x, LLVMValueRef otherwise)
{
    return l->all_active ? x : jit_select(l, jit_exec(l, 0), x, otherwise);
}

/* The value in the active lanes, and `otherwise` in all the rest of the wave. */
static LLVMValueRef fill_wave(const jit_lowering *l, LLVMValueRef x, LLVMValueRef otherwise)
{
    x = active_or(l, x, otherwise);
    for (unsigned i = 0; gpu_is_graphics(l->source) && i < word_count(l, x); i++)
        x = set_word(l, x, i, gpu_of(l)->backend->fill_wave(l, get_word(l, x, i), get_word(l, otherwise, i)));
    return x;
}

static void define_from_whole_wave(jit_lowering *l, const ir_instr *instr, LLVMValueRef x)
{
    for (unsigned i = 0; gpu_is_graphics(l->source) && i < word_count(l, x); i++)
        x = set_word(l, x, i, gpu_of(l)->backend->from_whole_wave(l, get_word(l, x, i)));
    gpu_define(l, instr, x);
}

void gpu_lower_ballot(jit_lowering *l, const ir_instr *instr)
{
    LLVMTypeRef type = jit_int_type(l, 64);
    LLVMValueRef bits =
        instr->imm[0]
            ? LLVMConstNull(type)
            : jit_mask_bits(l, active_or(l, jit_scalar(l, ir_source(instr, 0), 0), gpu_bool(l, false)));
    gpu_define(l, instr, LLVMBuildZExtOrBitCast(l->builder, bits, type, ""));
}

void gpu_lower_shuffle(jit_lowering *l, const ir_instr *instr)
{
    const ir_instr *lane = ir_source(instr, 1);
    LLVMValueRef x = fill_wave(l, jit_scalar(l, ir_source(instr, 0), 0),
                               LLVMConstNull(jit_type(l, instr->type, JIT_SCALAR)));
    LLVMValueRef index =
        LLVMBuildAnd(l->builder, jit_scalar(l, lane, 0), jit_i32(l, gpu_of(l)->wave_size - 1), "");
    bool is_uniform = lane->divergence == IR_UNIFORM;
    if (!is_uniform && gpu_is_graphics(l->source))
        index = fill_wave(l, index, jit_i32(l, 0));
    define_from_whole_wave(l, instr, move(l, x, (route){index, is_uniform, 0}));
}

/* At each level of the tree, every lane holds the total of its subtree. */
void gpu_lower_wave_arithmetic(jit_lowering *l, const ir_instr *instr)
{
    LLVMValueRef identity = LLVMConstBitCast(jit_const_int(jit_int_type(l, ir_type_bits(instr->type)),
                                                           ir_combiner_identity(instr->imm[0], instr->type)),
                                             jit_type(l, instr->type, JIT_SCALAR));
    LLVMValueRef total = fill_wave(l, jit_scalar(l, ir_source(instr, 0), 0), identity),
                 prefix = instr->imm[1] ? identity : total;
    LLVMValueRef lane = gpu_of(l)->backend->lane_id(l);
    bool commutes = ir_ops[ir_combiner_op(instr->imm[0])].traits & IR_COMMUTES;
    for (unsigned size = 1; size < ir_cluster_size(instr, gpu_of(l)->wave_size); size *= 2) {
        LLVMValueRef other = move(l, total, (route){.block_size = size});
        LLVMValueRef is_upper =
            LLVMBuildIsNotNull(l->builder, LLVMBuildAnd(l->builder, lane, jit_i32(l, size), ""), "");
        if (instr->op == IR_OP_SCAN)
            prefix = jit_select(l, is_upper, jit_emit_combine(l, instr, JIT_SCALAR, other, prefix), prefix);
        LLVMValueRef joined = jit_emit_combine(l, instr, JIT_SCALAR, other, total);
        total = commutes
                    ? joined
                    : jit_select(l, is_upper, joined, jit_emit_combine(l, instr, JIT_SCALAR, total, other));
    }
    define_from_whole_wave(l, instr, instr->op == IR_OP_SCAN ? prefix : total);
}
