/* Emits both sides of a kernel's exchange with the simulator. */
#include "raster/kernel/stage/stand_in.h"

#define SIMULATING(b, field)                                             \
    raster_read(b, IR_I64, ir_emit_imm(b, IR_OP_PARAM, IR_I64, 0), NULL, \
                offsetof(raster_uniforms, simulating.field))

static ir_instr *lane_offset(ir_builder *b, ir_type type)
{
    return raster_mul_imm(b, raster_nullary(b, IR_OP_LANE_ID), ir_type_size(type));
}

static ir_instr *load_row(ir_builder *b, ir_type type, size_t row)
{
    return ir_load(b, type, SIMULATING(b, wave), lane_offset(b, type), (uint32_t)row, IR_SAFE);
}

/* Repeats a store of the real shader, with the value that the machine code has exported. */
static void copy_output(ir_builder *b, const ir_instr *store)
{
    uint32_t word =
        store->op == IR_OP_STORE_OUTPUT ? 4 * store->imm[0] + store->imm[1] : ir_builtin_word(store->imm[0]);
    bool is_depth = store->op == IR_OP_STORE_BUILTIN && store->imm[0] == IR_BUILTIN_FRAG_DEPTH;
    size_t row = is_depth ? offsetof(gpu_wave, depth) : offsetof(gpu_wave, outputs) + word * sizeof(rdna_row);
    ir_type type = ir_source(store, 0)->type;
    ir_instr *values[IR_MAX_COMPONENTS];
    for (unsigned c = 0; c < ir_type_count(type); c++)
        values[c] = load_row(b, ir_type_scalar(type), row + c * sizeof(rdna_row));
    memcpy(ir_emit(b, store->op, IR_VOID, ir_vec(b, ir_type_count(type), values))->imm, store->imm,
           sizeof store->imm);
}

ir_module *raster_build_stand_in(arena *a, arena *scratch, const raster_shader *shader)
{
    ir_module *module = ir_module_create(a, scratch, shader->module->info.stage);
    module->profile = shader->module->profile;
    ir_builder builder = ir_builder_at_end(ir_function_create(module, "main")), *b = &builder;
    ir_foreach_nested (instr, ir_entry(shader->module)->root) {
        if (instr->op == IR_OP_STORE_OUTPUT || instr->op == IR_OP_STORE_BUILTIN)
            copy_output(b, instr);
    }
    if (shader->discards) {
        ir_instr *branch =
            ir_begin_if(b, ir_ieq(b, load_row(b, IR_I32, offsetof(gpu_wave, is_live)), ir_i32(b, 0)));
        ir_emit_imm(b, IR_OP_DISCARD, IR_VOID, 0);
        ir_end(b, branch);
    }
    ir_break(b, b->fn->root);
    return module;
}

void raster_pass_to_simulator(raster_builder *builder, size_t row, ir_instr *value)
{
    ir_builder *b = &builder->b;
    if (value->type == IR_BOOL)
        value = ir_select(b, value, ir_i32(b, 1), ir_i32(b, 0));
    ir_store(b, SIMULATING(b, wave), lane_offset(b, value->type), (uint32_t)row, value);
}

void raster_call_simulator(raster_builder *builder, ir_instr *is_live)
{
    ir_builder *b = &builder->b;
    raster_pass_to_simulator(builder, offsetof(gpu_wave, is_live), is_live);
    ir_emit(b, IR_OP_INVOKE, IR_I32, SIMULATING(b, run_wave), SIMULATING(b, run),
            ir_const_bits(b, IR_I64, 0));
}
