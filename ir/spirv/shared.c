/* Lays out workgroup variables in shared memory. Each gets its own range, with every scalar aligned to its
 * size. Blocks are the exception: they have an explicit layout, and all alias each other from offset 0. */
#include "ir/spirv/memory.h"

spirv_pointer spirv_shared_pointer(spirv_reader *r, spirv_variable *variable)
{
    ir_shader_info *info = &r->module->info;
    const spirv_type *type = variable->type;
    spirv_pointer pointer = {.to = {type, variable, .space = SPIRV_SHARED,
                                    .flags = spirv_access_flags(r, variable->id, SPIRV_WHOLE)}};
    if (!variable->shared_start) {
        spirv_require(r, info->stage == IR_STAGE_COMPUTE, "only a compute shader has shared memory");
        spirv_require(r, type->alignment, "%%%u has no size", variable->id);
        uint64_t start = r->has_shared_blocks ? 0 : align_up(info->shared_size, type->alignment);
        uint64_t end = start + (r->has_shared_blocks ? spirv_explicit_size(r, &pointer) : type->size);
        spirv_require(r, end <= IR_MAX_SHARED_SIZE, "the shared variables take more than the limit of %d KiB",
                      IR_MAX_SHARED_SIZE / 1024);
        r->zeroes_shared |= variable->initializer != NULL;
        variable->shared_start = (uint32_t)start + 1;
        info->shared_size = MAX(info->shared_size, (uint32_t)end);
    }
    if (variable->initializer)
        spirv_annotate_point(r, IR_ANNOTATION_ZEROED_SHARED, ir_bool(&r->b, true));
    pointer.offset = variable->shared_start - 1;
    return pointer;
}

/* The invocations take the words in turn, and then wait for each other. */
void spirv_spoil_shared(spirv_reader *r)
{
    ir_builder *b = &r->b;
    const ir_shader_info *info = &r->module->info;
    const uint32_t word = sizeof(float);
    if (r->module->profile->uninitialised != IR_UNINITIALISED_GARBAGE || info->shared_size < word ||
        r->zeroes_shared)
        return;
    ir_instr *index = ir_emit_imm(b, IR_OP_LOAD_BUILTIN, IR_I32, IR_BUILTIN_LOCAL_INDEX);
    ir_instr *next = ir_variable(b, ir_imul(b, index, ir_i32(b, word)));
    ir_instr *loop = ir_begin_loop(b), *offset = ir_get(b, IR_I32, next);
    loop->flags = IR_DONT_UNROLL;
    ir_break_if(b, ir_ult(b, ir_i32(b, info->shared_size - word), offset), loop);
    ir_emit(b, IR_OP_STORE_SHARED, IR_VOID, offset, ir_f32(b, (float)IR_GARBAGE));
    ir_set(b, next, ir_iadd(b, offset, ir_i32(b, word * ir_workgroup_invocations(info))));
    ir_end(b, loop);
    ir_emit_array(b, IR_OP_BARRIER, IR_VOID, 0, NULL);
}

/* A bool is kept as an i32. */
static ir_type stored_type(spirv_reader *r, const spirv_pointer *pointer)
{
    const spirv_type *type = pointer->to.type;
    spirv_require(r, spirv_is_numeric(type), "the type %%%u cannot be in shared memory", type->id);
    return ir_type_is_bool(type->ir) ? ir_type_vector(IR_I32, ir_type_count(type->ir)) : type->ir;
}

ir_instr *spirv_load_shared(spirv_reader *r, const spirv_pointer *pointer)
{
    ir_builder *b = &r->b;
    ir_type type = stored_type(r, pointer);
    ir_instr *value = ir_emit(b, IR_OP_LOAD_SHARED, type, spirv_offset(r, pointer));
    value->flags = spirv_volatility(pointer);
    return type == pointer->to.type->ir ? value : ir_ine(b, value, ir_const_bits(b, type, 0));
}

void spirv_store_shared(spirv_reader *r, const spirv_pointer *pointer, ir_instr *value)
{
    ir_builder *b = &r->b;
    ir_type type = stored_type(r, pointer);
    if (type != value->type)
        value = ir_select(b, value, ir_const_bits(b, type, 1), ir_const_bits(b, type, 0));
    ir_emit(b, IR_OP_STORE_SHARED, IR_VOID, spirv_offset(r, pointer), value)->flags =
        spirv_volatility(pointer);
}
