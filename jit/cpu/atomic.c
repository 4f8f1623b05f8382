/* Atomics on the CPU, as a scalar loop over the active lanes. One thread runs a whole workgroup, so only
 * an atomic or a fence with device scope needs the CPU's atomic instructions. Lanes that share their
 * address, as those of a counter do, share one such instruction. */
#include "ir/shader/wave.h"
#include "jit/cpu/wave.h"
#include "jit/lower/transpose.h"

enum {
    ADDRESS,
    OFFSET,
    VALUE,
    EXPECTED,
    SOURCE_COUNT
};

static LLVMValueRef update_plainly(const jit_lowering *l, const ir_instr *instr, LLVMValueRef pointer,
                                   LLVMValueRef value, LLVMValueRef expected)
{
    LLVMValueRef old = jit_load_at(l, LLVMTypeOf(value), pointer);
    if (instr->imm[0] == IR_COMBINE_COMPARE_EXCHANGE) {
        LLVMValueRef matches = LLVMBuildICmp(l->builder, LLVMIntEQ, old, expected, "");
        value = LLVMBuildSelect(l->builder, matches, value, old, "");
    } else if (instr->imm[0] != IR_COMBINE_EXCHANGE) {
        value = jit_emit_combine(l, instr, JIT_SCALAR, old, value);
    }
    jit_store_at(l, value, pointer);
    return old;
}

/* Stores a varying value to a stack array that the loop can index by lane. NULL for a uniform value, which
 * needs no array. */
static LLVMValueRef spread_out(const jit_lowering *l, const ir_instr *value)
{
    return jit_is_vector(l, value) ? jit_cpu_lane_array(l, value->type, l->values[value->id]->parts) : NULL;
}

/* If the lanes can share an atomic, returns a variable in which to total their values, and otherwise NULL. */
static LLVMValueRef begin_total(const jit_lowering *l, const ir_instr *instr)
{
    if (instr->imm[1] != IR_SCOPE_DEVICE || instr->imm[0] >= IR_COMBINE_EXCHANGE ||
        jit_is_vector(l, ir_source(instr, ADDRESS)) || jit_is_vector(l, ir_source(instr, OFFSET)))
        return NULL;
    LLVMTypeRef type = jit_type(l, instr->type, JIT_SCALAR);
    LLVMValueRef total = jit_variable(l, type);
    jit_store_at(l, jit_const_int(type, ir_combiner_identity(instr->imm[0], instr->type)), total);
    return total;
}

/* Applies the total to memory. Each lane's result so far is the total of the lanes before it. */
static void end_total(const jit_lowering *l, const ir_instr *instr, LLVMValueRef total, LLVMValueRef *results)
{
    LLVMValueRef pointer =
        jit_offset_pointer(l, jit_to_pointer(l, jit_scalar(l, ir_source(instr, ADDRESS), 0)),
                           jit_scalar(l, ir_source(instr, OFFSET), 0));
    LLVMValueRef value = jit_load_at(l, jit_type(l, instr->type, JIT_SCALAR), total);
    LLVMValueRef old =
        jit_splat(l, LLVMTypeOf(results[0]), jit_emit_atomic(l, instr->imm[0], pointer, value, NULL));
    for (unsigned part = 0; part < l->part_count; part++)
        results[part] = jit_emit_combine(l, instr, JIT_VECTOR, old, results[part]);
}

static LLVMValueRef run_lane(const jit_lowering *l, const ir_instr *instr, const LLVMValueRef *arrays,
                             LLVMValueRef lane, LLVMValueRef total)
{
    LLVMValueRef x[SOURCE_COUNT];
    for (unsigned i = 0; i < SOURCE_COUNT; i++) {
        ir_type type = ir_source(instr, i)->type;
        x[i] = arrays[i] ? jit_load_at(l, jit_type(l, type, JIT_SCALAR),
                                       jit_cpu_lane_pointer(l, arrays[i], type, lane))
                         : jit_scalar(l, ir_source(instr, i), 0);
    }
    if (total)
        return update_plainly(l, instr, total, x[VALUE], NULL);
    LLVMValueRef pointer = jit_offset_pointer(l, jit_to_pointer(l, x[ADDRESS]), x[OFFSET]);
    if (instr->imm[1] == IR_SCOPE_DEVICE)
        return jit_emit_atomic(l, instr->imm[0], pointer, x[VALUE], x[EXPECTED]);
    return update_plainly(l, instr, pointer, x[VALUE], x[EXPECTED]);
}

void jit_cpu_lower_atomic(jit_lowering *l, const ir_instr *instr)
{
    ir_type type = instr->type;
    LLVMValueRef arrays[SOURCE_COUNT], results = jit_cpu_lane_array(l, type, NULL);
    for (unsigned i = 0; i < SOURCE_COUNT; i++)
        arrays[i] = spread_out(l, ir_source(instr, i));
    /* The result of an inactive lane may be any value, but must not be undefined to LLVM. */
    LLVMBuildStore(l->prologue, LLVMConstNull(LLVMGetAllocatedType(results)), results);

    LLVMValueRef total = begin_total(l, instr);
    jit_cpu_lane_loop loop = jit_cpu_begin_lanes(l, jit_cpu_lane_bits(l, NULL));
    jit_store_at(l, run_lane(l, instr, arrays, loop.lane, total),
                 jit_cpu_lane_pointer(l, results, type, loop.lane));
    jit_cpu_end_lanes(l, &loop);

    jit_component *result = jit_define(l, instr);
    for (unsigned part = 0; part < l->part_count; part++)
        result->parts[part] =
            jit_load_at(l, jit_type(l, type, JIT_VECTOR),
                        jit_cpu_lane_pointer(l, results, type, jit_i32(l, part * l->lanes)));
    if (total)
        end_total(l, instr, total, result->parts);
}

void jit_cpu_lower_fence(jit_lowering *l, const ir_instr *instr)
{
    if (instr->imm[0] == IR_SCOPE_DEVICE)
        LLVMBuildFence(l->builder, LLVMAtomicOrderingSequentiallyConsistent, /*singleThread=*/false, "");
}
