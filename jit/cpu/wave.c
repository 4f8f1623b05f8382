/* Subgroup operations on the CPU: ballots, shuffles, reductions and scans. Inactive lanes first get the
 * value that the IR defines for them, and then the whole wave takes part. Reductions and scans are
 * butterfly networks of vector shuffles, with log2(width) levels. */
#include "jit/cpu/wave.h"

#include "ir/shader/wave.h"
#include "jit/lower/transpose.h"

typedef struct row {
    LLVMValueRef parts[JIT_MAX_PARTS];
} row;

LLVMValueRef jit_cpu_where_active(const jit_lowering *l, const ir_instr *condition, unsigned part)
{
    return LLVMBuildAnd(l->builder, jit_part(l, condition, 0, part, JIT_VECTOR), jit_exec(l, part), "");
}

LLVMValueRef jit_cpu_lane_bits(const jit_lowering *l, const ir_instr *condition)
{
    LLVMBuilderRef b = l->builder;
    LLVMTypeRef type = jit_int_type(l, MAX(l->shape.width, 64));
    LLVMValueRef all = LLVMConstNull(type);
    for (unsigned part = 0; part < l->part_count; part++) {
        LLVMValueRef mask = condition ? jit_cpu_where_active(l, condition, part) : jit_exec(l, part);
        LLVMValueRef bits = LLVMBuildZExt(b, jit_mask_bits(l, mask), type, "");
        all = LLVMBuildOr(b, LLVMBuildShl(b, bits, jit_const_int(type, part * l->lanes), ""), all, "");
    }
    return all;
}

/* Whether a ballot's users ask only if it has any bit set, alone or together with others. */
static bool is_only_tested(const ir_instr *bits, bool may_be_joined)
{
    ir_foreach_use (use, bits) {
        const ir_instr *user = use->user;
        bool is_test = (user->op == IR_OP_INE || user->op == IR_OP_IEQ) && ir_is_zero(ir_source(user, 1));
        if (!is_test && !(may_be_joined && user->op == IR_OP_OR && is_only_tested(user, false)))
            return false;
    }
    return true;
}

/* A stand-in for a ballot of the whole wave, which is zero just when that is. */
static LLVMValueRef merged_bits(const jit_lowering *l, const ir_instr *condition)
{
    LLVMBuilderRef b = l->builder;
    LLVMValueRef all = NULL;
    for (unsigned part = 0; part < l->part_count; part++) {
        LLVMValueRef mask = jit_cpu_where_active(l, condition, part);
        all = all ? LLVMBuildOr(b, all, mask, "") : mask;
    }
    return LLVMBuildZExt(b, jit_mask_bits(l, all), jit_int_type(l, 64), "");
}

void jit_cpu_lower_ballot(jit_lowering *l, const ir_instr *instr)
{
    bool can_merge = l->shape.width <= 64 && is_only_tested(instr, true);
    LLVMValueRef bits = (can_merge ? merged_bits : jit_cpu_lane_bits)(l, ir_source(instr, 0));
    LLVMTypeRef type = LLVMTypeOf(bits);
    if (instr->imm[0])
        bits = l->shape.width > 64 ? LLVMBuildLShr(l->builder, bits, jit_const_int(type, 64), "")
                                   : LLVMConstNull(type);
    jit_define(l, instr)->parts[0] = LLVMBuildTruncOrBitCast(l->builder, bits, jit_int_type(l, 64), "");
}

LLVMValueRef jit_cpu_lane_pointer(const jit_lowering *l, LLVMValueRef array, ir_type type, LLVMValueRef lane)
{
    return jit_offset_pointer(l, array, LLVMBuildMul(l->builder, lane, jit_i32(l, ir_type_size(type)), ""));
}

LLVMValueRef jit_cpu_lane_array(const jit_lowering *l, ir_type type, const LLVMValueRef *parts)
{
    LLVMValueRef array = jit_variable(l, LLVMArrayType2(jit_type(l, type, JIT_VECTOR), l->part_count));
    for (unsigned part = 0; parts && part < l->part_count; part++)
        jit_store_at(l, parts[part], jit_cpu_lane_pointer(l, array, type, jit_i32(l, part * l->lanes)));
    return array;
}

jit_cpu_lane_loop jit_cpu_begin_lanes(const jit_lowering *l, LLVMValueRef lanes)
{
    LLVMBuilderRef b = l->builder;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(b);
    jit_cpu_lane_loop loop = {.header = LLVMAppendBasicBlockInContext(l->context, l->function, "lane")};
    LLVMBuildBr(b, loop.header);
    LLVMPositionBuilderAtEnd(b, loop.header);
    loop.pending = LLVMBuildPhi(b, LLVMTypeOf(lanes), "");
    LLVMAddIncoming(loop.pending, &lanes, &before, 1);
    LLVMValueRef lane = jit_intrinsic(
        l, "llvm.cttz", (LLVMValueRef[]){loop.pending, LLVMConstAllOnes(jit_int_type(l, 1))}, 2);
    loop.lane = LLVMBuildTrunc(b, lane, jit_int_type(l, 32), "");
    return loop;
}

void jit_cpu_end_lanes(const jit_lowering *l, const jit_cpu_lane_loop *loop)
{
    LLVMBuilderRef b = l->builder;
    LLVMValueRef below = LLVMBuildSub(b, loop->pending, jit_const_int(LLVMTypeOf(loop->pending), 1), "");
    LLVMValueRef left = LLVMBuildAnd(b, loop->pending, below, "");
    LLVMBasicBlockRef last = LLVMGetInsertBlock(b);
    LLVMAddIncoming(loop->pending, &left, &last, 1);
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(l->context, l->function, "done");
    LLVMBuildCondBr(b, LLVMBuildIsNotNull(b, left, ""), loop->header, done);
    LLVMPositionBuilderAtEnd(b, done);
}

static LLVMValueRef filled_part(const jit_lowering *l, ir_type type, uint64_t bits)
{
    return LLVMConstBitCast(jit_const_int(jit_type(l, ir_type_as_int(type), JIT_VECTOR), bits),
                            jit_type(l, type, JIT_VECTOR));
}

static row active_or(const jit_lowering *l, const ir_instr *value, uint64_t otherwise)
{
    row result = {0};
    for (unsigned part = 0; part < l->part_count; part++)
        result.parts[part] = jit_select(l, jit_exec(l, part), jit_part(l, value, 0, part, JIT_VECTOR),
                                        filled_part(l, value->type, otherwise));
    return result;
}

/* Builds a part whose lane i is lane lanes[i] of the wave, with one shuffle for each part that is read. */
static LLVMValueRef pick_lanes(const jit_lowering *l, const row *from, const unsigned *lanes)
{
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(from->parts[0]));
    for (unsigned part = 0; part < l->part_count; part++) {
        unsigned order[JIT_MAX_PART_LANES];
        bool is_used = false;
        for (unsigned i = 0; i < l->lanes; i++) {
            bool is_here = lanes[i] / l->lanes == part;
            order[i] = is_here ? l->lanes + lanes[i] % l->lanes : i;
            is_used |= is_here;
        }
        if (is_used)
            result = jit_shuffle(l, result, from->parts[part], order, l->lanes);
    }
    return result;
}

/* If LLVM has folded a shuffle's indices to constants, as it does for arithmetic on lane_id, copies them
 * to `lanes` and returns true. */
static bool find_fixed_lanes(const jit_lowering *l, LLVMValueRef indices, unsigned *lanes)
{
    for (unsigned i = 0; i < l->lanes; i++) {
        LLVMValueRef index = LLVMIsConstant(indices) ? LLVMGetAggregateElement(indices, i) : NULL;
        if (!index || !LLVMIsAConstantInt(index))
            return false;
        lanes[i] = (unsigned)LLVMConstIntGetZExtValue(index);
    }
    return true;
}

void jit_cpu_lower_shuffle(jit_lowering *l, const ir_instr *instr)
{
    LLVMBuilderRef b = l->builder;
    ir_type type = instr->type;
    bool is_vector = jit_is_vector(l, instr);
    row values = active_or(l, ir_source(instr, 0), 0);
    jit_component *result = jit_define(l, instr);
    LLVMValueRef array = NULL;
    for (unsigned part = 0; part < jit_part_count(l, instr); part++) {
        LLVMValueRef index = jit_part(l, ir_source(instr, 1), 0, part, is_vector);
        index = LLVMBuildAnd(b, index, jit_const_int(LLVMTypeOf(index), l->shape.width - 1), "");
        unsigned lanes[JIT_MAX_PART_LANES];
        if (is_vector && find_fixed_lanes(l, index, lanes)) {
            result->parts[part] = pick_lanes(l, &values, lanes);
            continue;
        }
        if (LLVMIsAConstantInt(index)) {
            unsigned lane = (unsigned)LLVMConstIntGetZExtValue(index);
            result->parts[0] = jit_slice(l, values.parts[lane / l->lanes], lane % l->lanes, 1);
            continue;
        }
        array = array ? array : jit_cpu_lane_array(l, type, values.parts);
        if (!is_vector) {
            result->parts[0] =
                jit_load_at(l, jit_type(l, type, JIT_SCALAR), jit_cpu_lane_pointer(l, array, type, index));
            continue;
        }
        LLVMValueRef pointers[JIT_MAX_PART_LANES], components[IR_MAX_COMPONENTS];
        LLVMValueRef size = jit_const_int(LLVMTypeOf(index), ir_type_size(type));
        jit_lane_pointers(l, array, LLVMBuildMul(b, index, size, ""), pointers);
        jit_gather(l, type, pointers, components);
        result->parts[part] = components[0];
    }
}

/* One level of the tree. Each lane holds the total of its subtree, which has `size` lanes. */
static void join_subtrees(const jit_lowering *l, const ir_instr *instr, unsigned size, row *totals,
                          row *prefixes)
{
    const row before = *totals;
    for (unsigned part = 0; part < l->part_count; part++) {
        unsigned left[JIT_MAX_PART_LANES], right[JIT_MAX_PART_LANES], where_upper[JIT_MAX_PART_LANES];
        for (unsigned i = 0; i < l->lanes; i++) {
            unsigned lane = part * l->lanes + i;
            /* The parts of a large subtree are all alike, so taking its first lets LLVM share the work. */
            left[i] = size < l->lanes ? lane & ~size : (lane & -(2 * size)) + i;
            right[i] = left[i] + size;
            where_upper[i] = lane & size ? l->lanes + i : i;
        }
        LLVMValueRef lower = pick_lanes(l, &before, left);
        totals->parts[part] = jit_emit_combine(l, instr, JIT_VECTOR, lower, pick_lanes(l, &before, right));
        LLVMValueRef *prefix = &prefixes->parts[part];
        if (instr->op == IR_OP_SCAN)
            *prefix = jit_shuffle(l, *prefix, jit_emit_combine(l, instr, JIT_VECTOR, lower, *prefix),
                                  where_upper, l->lanes);
    }
}

void jit_cpu_lower_wave_arithmetic(jit_lowering *l, const ir_instr *instr)
{
    uint64_t identity = ir_combiner_identity(instr->imm[0], instr->type);
    row totals = active_or(l, ir_source(instr, 0), identity), prefixes = totals;
    for (unsigned part = 0; instr->imm[1] && part < l->part_count; part++)
        prefixes.parts[part] = filled_part(l, instr->type, identity);
    for (unsigned size = 1; size < ir_cluster_size(instr, l->shape.width); size *= 2)
        join_subtrees(l, instr, size, &totals, &prefixes);

    jit_component *result = jit_define(l, instr);
    if (!jit_is_vector(l, instr))
        result->parts[0] = jit_slice(l, totals.parts[0], 0, 1);
    for (unsigned part = 0; jit_is_vector(l, instr) && part < l->part_count; part++)
        result->parts[part] = (instr->op == IR_OP_SCAN ? prefixes : totals).parts[part];
}
