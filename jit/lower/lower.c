/* The driver of the lowering: creates the LLVM function, and dispatches each op to the target's lowering
 * or to the shared one. */
#include "jit/lower/lower.h"

#include "ir/shader/locals.h"
#include "jit/lower/frame.h"
#include "jit/lower/lines.h"
#include "jit/lower/value.h"

static void lower_vec(jit_lowering *l, const ir_instr *instr)
{
    jit_component *result = jit_define(l, instr);
    for (unsigned i = 0; i < instr->source_count; i++) {
        for (unsigned part = 0; part < jit_part_count(l, instr); part++)
            result[i].parts[part] = jit_part(l, ir_source(instr, i), 0, part, jit_is_vector(l, instr));
    }
}

static void lower_extract(jit_lowering *l, const ir_instr *instr)
{
    const ir_instr *vector = ir_source(instr, 0);
    if (ir_is_const(vector))
        jit_define(l, instr)->parts[0] = jit_scalar(l, vector, instr->imm[0]);
    else
        l->values[instr->id] = &l->values[vector->id][instr->imm[0]];
}

void jit_define_param(jit_lowering *l, const ir_instr *param, LLVMValueRef word)
{
    LLVMValueRef bits =
        LLVMBuildTruncOrBitCast(l->builder, word, jit_int_type(l, ir_type_bits(param->type)), "");
    jit_define(l, param)->parts[0] =
        LLVMBuildBitCast(l->builder, bits, jit_type(l, param->type, JIT_SCALAR), "");
}

static jit_lower_op *const shared_ops[IR_OP_COUNT] = {
    [IR_OP_VEC] = lower_vec,
    [IR_OP_EXTRACT] = lower_extract,
    [IR_OP_TABLE] = jit_lower_table,
    [IR_OP_LOAD] = jit_lower_load,
    [IR_OP_STORE] = jit_lower_store,
    [IR_OP_LOCAL] = jit_lower_local,
    [IR_OP_LOAD_LOCAL] = jit_lower_load_local,
    [IR_OP_STORE_LOCAL] = jit_lower_store_local,
};

static jit_lower_op *find_lowering(const jit_target *target, ir_op op)
{
    if (target->ops[op])
        return target->ops[op];
    bool is_alu = (ir_ops[op].traits & (IR_COMPONENTWISE | IR_MATH)) == IR_COMPONENTWISE;
    return is_alu ? jit_lower_alu : shared_ops[op];
}

void jit_lower_instr(jit_lowering *l, const ir_instr *instr)
{
    jit_lower_op *lower = find_lowering(l->target, instr->op);
    l->is_volatile = instr->flags & IR_VOLATILE;
    if (jit_needs_predication(l, instr))
        jit_lower_predicated(l, instr, lower);
    else
        lower(l, instr);
    l->is_volatile = false;
    jit_keep_in_frame(l, instr);
}

static bool check_support(const jit_lowering *l, const ir_function *fn, tw_error *error)
{
    ir_foreach_nested (instr, fn->root) {
        if (!ir_has_trait(instr, IR_CONSTRUCT | IR_JUMP) && !find_lowering(l->target, instr->op))
            return error_set(error, "%s'%s' is not supported on this target",
                             ir_source_location_prefix(l->source, instr->source_location),
                             ir_ops[instr->op].name);
    }
    return ir_check_local_size(l->source, l->shape.width, l->target->local_limit, error);
}

bool jit_lower(jit_lowering *l, const char *name, tw_error *error)
{
    const ir_function *fn = ir_entry(l->source);
    if (!check_support(l, fn, error))
        return false;
    l->lanes = MIN(l->shape.width, l->shape.register_lanes);
    l->part_count = l->shape.width / l->lanes;
    l->values = arena_array(l->source->scratch, jit_component *, fn->id_count);
    l->tables = arena_array(l->source->scratch, LLVMValueRef, l->source->tables.count);
    jit_plan_frame(l, fn);

    l->function = l->target->add_function(l, name);
    jit_add_attribute(l, l->function, LLVMAttributeFunctionIndex, "nounwind");
    LLVMPositionBuilderAtEnd(l->prologue, LLVMAppendBasicBlockInContext(l->context, l->function, "entry"));
    LLVMBasicBlockRef body = LLVMAppendBasicBlockInContext(l->context, l->function, "body");
    LLVMPositionBuilderAtEnd(l->builder, body);
    if (l->has_lines)
        jit_begin_lines(l);
    if (l->target->begin)
        l->target->begin(l);
    jit_lower_body(l, fn);
    jit_end_lines(l);
    if (l->target->end)
        l->target->end(l);
    LLVMBuildRetVoid(l->builder);
    LLVMBuildBr(l->prologue, body);
    return true;
}
