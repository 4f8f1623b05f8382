/* Builds a kernel around a shader by inlining. The shader's body is detached from a copy of its module, and
 * is later moved into the new body as a scope, so that a return from the shader is a break from that scope.
 * One walk then replaces each op that refers to the pipeline. Outputs become local variables, which the
 * passes turn into SSA values. */
#include "raster/kernel/stage/builder.h"

#include "ir/clone.h"
#include "ir/shader/bounded.h"
#include "passes/passes.h"
#include "raster/kernel/stage/access.h"
#include "raster/kernel/stage/sanitizer.h"
#include "raster/kernel/stage/stand_in.h"

void raster_builder_begin(raster_builder *builder, arena *a, arena *scratch,
                          const raster_kernel_source *source, const char *name)
{
    bool has_stand_in =
        source->shader->machine_code && source->shader->module->info.stage != IR_STAGE_COMPUTE;
    ir_module *module = has_stand_in ? raster_build_stand_in(a, scratch, source->shader)
                                     : ir_clone_module(a, scratch, source->shader->module);
    ir_function *fn = ir_entry(module);
    ir_stage stage = module->info.stage;
    if (ir_is_pre_rasterization(stage)) {
        bool is_fused = stage == IR_STAGE_VERTEX && !source->key->vertex.feeds_stages;
        pass_canonicalize_outputs(fn,
                                  is_fused ? source->linkage->flat_locations : source->shader->output_layout);
    }
    module->info.stage = IR_STAGE_KERNEL;
    *builder = (raster_builder){.source = source, .shader = fn->root};
    fn->name = name;
    fn->root = ir_create(fn, IR_OP_SCOPE, IR_VOID);
    builder->b = ir_builder_at_end(fn);
    builder->uniforms = ir_emit_imm(&builder->b, IR_OP_PARAM, IR_I64, 0);
    builder->zeros = ir_add_zeros(&builder->b);
}

ir_module *raster_builder_end(raster_builder *builder)
{
    ir_break(&builder->b, builder->b.fn->root);
    return builder->b.fn->module;
}

ir_instr *raster_begin_counted_loop(ir_builder *b)
{
    ir_instr *loop = ir_begin_loop(b);
    loop->flags = IR_DONT_UNROLL;
    return ir_add_phi(b->fn, &loop->control->header, IR_I32);
}

void raster_end_counted_loop(ir_builder *b, ir_instr *i, ir_instr *step, ir_instr *count)
{
    ir_instr *loop = i->join->construct, *next = ir_iadd(b, i, step);
    ir_break_if(b, ir_ule(b, count, next), loop);
    ir_end(b, loop);
    ir_set_phi_source(i, ir_body(loop)->last, next);
}

ir_instr *raster_quads_in_wave(ir_builder *b)
{
    return ir_ushr(b, raster_nullary(b, IR_OP_WAVE_WIDTH), ir_i32(b, __builtin_ctz(RASTER_QUAD_PIXELS)));
}

ir_instr *raster_builder_may_write(raster_builder *builder)
{
    return builder->is_helper ? ir_not(&builder->b, ir_get(&builder->b, IR_BOOL, builder->is_helper)) : NULL;
}

static void store_output(raster_builder *builder, ir_instr **variable, unsigned component, ir_instr *value)
{
    ir_builder *b = &builder->b;
    if (!*variable) {
        ir_builder outside = ir_builder_before(b->fn, builder->shader);
        *variable = ir_local(&outside, IR_MAX_COMPONENTS, 32);
    }
    value = ir_type_is_int(value->type) ? value : ir_bitcast(b, ir_type_as_int(value->type), value);
    ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, *variable, ir_i32(b, component), value);
}

ir_instr *raster_builder_output(raster_builder *builder, ir_instr *variable, ir_type type, unsigned component)
{
    ir_builder *b = &builder->b;
    if (!variable)
        return ir_const_bits(b, type, 0);
    ir_instr *bits = ir_emit(b, IR_OP_LOAD_LOCAL, IR_I32, variable, ir_i32(b, component));
    return type == IR_I32 ? bits : ir_bitcast(b, type, bits);
}

ir_instr *raster_builder_word(raster_builder *builder, ir_type type, uint32_t word)
{
    return raster_builder_output(builder, builder->outputs[word / 4], type, word % 4);
}

/* Emits the replacement for a pipeline op, and sets `*value` if it has one. Returns false for an op that
 * stays as it is. */
static bool replace_op(raster_builder *builder, ir_instr *instr, raster_stage_op *stage_op, void *stage,
                       ir_instr **value)
{
    switch (instr->op) {
    case IR_OP_LOAD_INPUT:
    case IR_OP_INTERPOLATE:
    case IR_OP_LOAD_BUILTIN:
    case IR_OP_DISCARD:
    case IR_OP_IS_HELPER:
    case IR_OP_LOAD_SHARED:
    case IR_OP_STORE_SHARED:
    case IR_OP_ATOMIC_SHARED:
    case IR_OP_LOAD_IO:
    case IR_OP_STORE_IO:
    case IR_OP_EMIT_VERTEX:
    case IR_OP_END_PRIMITIVE:
        *value = stage_op(builder, instr, stage);
        return true;
    case IR_OP_STORE_OUTPUT:
        store_output(builder, &builder->outputs[instr->imm[0]], instr->imm[1], ir_source(instr, 0));
        return true;
    case IR_OP_STORE_BUILTIN: {
        uint32_t word = ir_builtin_word(instr->imm[0]);
        store_output(builder, word ? &builder->outputs[word / 4] : &builder->builtin_outputs[instr->imm[0]],
                     word % 4, ir_source(instr, 0));
        return true;
    }
    case IR_OP_REPORT:
        raster_build_check_report(builder, instr);
        return true;
    case IR_OP_PROBE:
        *value = raster_build_probe(builder, instr);
        return true;
    case IR_OP_OBSERVE:
        raster_build_observation(&builder->b, builder->source, instr, raster_builder_may_write(builder),
                                 builder->traced);
        return true;
    case IR_OP_STORE:
    case IR_OP_ATOMIC:
        if (builder->is_helper)
            *value = ir_write_if(&builder->b, instr, raster_builder_may_write(builder));
        return builder->is_helper;
    default:
        if (instr->op != IR_OP_LOAD_PUSH && !ir_descriptor_count(instr->op))
            return false;
        *value = raster_build_access(builder, instr);
        return true;
    }
}

void raster_builder_limit_lanes(const raster_builder *builder, ir_instr *exists)
{
    ir_builder b = {.fn = builder->b.fn, .cursor = ir_at_start(ir_body(builder->shader))};
    ir_break_if(&b, ir_not(&b, exists), builder->shader);
}

void raster_builder_run_shader(raster_builder *builder, raster_stage_op *stage_op, void *stage)
{
    ir_move(builder->shader, builder->b.cursor);
    ir_builder after = builder->b;
    ir_foreach_nested (instr, builder->shader) {
        builder->b = ir_builder_before(after.fn, instr);
        ir_instr *value = NULL;
        if (replace_op(builder, instr, stage_op, stage, &value))
            ir_replace(instr, value);
    }
    /* `resource` ops are replaced last, because the image ops above need them to find their texture keys. */
    ir_foreach_nested (instr, builder->shader) {
        builder->b = ir_builder_before(after.fn, instr);
        if (instr->op == IR_OP_RESOURCE)
            ir_replace(instr, raster_descriptor_address(builder, instr));
    }
    builder->b = after;
}
